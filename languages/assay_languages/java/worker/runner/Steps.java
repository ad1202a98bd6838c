package $assay;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Stops a mutant that loops, recurses or allocates without end, before it can harm the JVM. */
public final class Steps {
    public static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** About what Java's default stack holds. A trial's thread has room for far more. */
    private static final int MAX_FRAMES = 20_000;
    private static final int STEPS_PER_DEPTH_CHECK = 8192;
    private static final int STEPS_PER_HEAP_CHECK = 64;
    /** A value that doubles fills the heap in a few steps, so the early ones are all checked. */
    private static final int EARLY_STEPS = 2048;
    private static final Error STOP = new Error("the trial ran away", null, false, false) {};

    private static long taken;
    private static long maxSteps;
    private static long maxBytes;
    private static Thread metered;
    private static volatile boolean ranAway;

    /** A test may expect or catch it like the real one, but it never strikes inside the JDK. */
    @SuppressWarnings("serial")
    private static final class TooDeep extends StackOverflowError {}

    private Steps() {}

    /** `bytes` is what the calling thread may allocate in its life. */
    public static void allow(long steps, long bytes) {
        taken = 0;
        maxSteps = steps;
        maxBytes = bytes;
        metered = Thread.currentThread();
        ranAway = false;
    }

    public static long taken() {
        return taken;
    }

    public static boolean ranAway() {
        return ranAway;
    }

    static void take() {
        long step = ++taken;
        if (step > maxSteps || step < EARLY_STEPS || step % STEPS_PER_HEAP_CHECK == 0) {
            check(step);
        }
    }

    private static void check(long step) {
        if (step > maxSteps || Thread.currentThread() == metered
                && THREADS.getCurrentThreadAllocatedBytes() > maxBytes) {
            maxSteps = 0; // Whoever catches this meets it again at the next step.
            ranAway = true;
            throw STOP;
        }
        if (step % STEPS_PER_DEPTH_CHECK == 0
                && StackWalker.getInstance().walk(all -> all.skip(MAX_FRAMES).anyMatch(f -> true))) {
            throw new TooDeep();
        }
    }
}
