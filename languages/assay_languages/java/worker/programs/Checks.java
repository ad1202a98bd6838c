package $assay;

/** What a rewritten test program tells of its cases. Only its `main` holds one, as a parameter. */
public interface Checks {
    void begin();

    /** The two values that the case is about to compare. */
    void compare(Object actual, Object expected);

    void pass();

    void fail(Throwable thrown);
}
