package $assay;

/** What a rewritten test program tells of its cases. No solution can name what holds one. */
public interface Checks {
    void begin();

    /** The two values that the case is about to compare. */
    void compare(Object actual, Object expected);

    void pass();

    void fail(Throwable thrown);

    /** In place of the program's own `System.exit`. It does not return. */
    void exit(int code);

    /** Begins each of the program's `catch` blocks, and throws if the program has exited. */
    void unwind();
}
