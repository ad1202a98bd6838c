package assay.worker;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * Finds the most that a call holds at once, in live objects and in stack.
 *
 * <p>Only a collection tells live objects from garbage, and one comes when eden is full. So the call
 * is made several times, with eden filled beforehand to run out at another point of each. No clock
 * chooses those points, and a busy machine gives the same figure.
 */
final class Scale {
    /** In eighths of what the call allocates. Its last allocation is the likeliest peak. */
    private static final int[] POINTS = {8, 4, 6, 2, 7, 5, 3, 1};
    /** More than a thread's allocation buffer, so that the last point falls inside the call. */
    private static final int MARGIN_BYTES = 4096;
    private static final long MOST_NANOSECONDS = 1_000_000_000;
    /** A heap with compressed pointers lies below this address, and stacks above. */
    private static final long END_OF_HEAP = 32L << 30;

    private static final MemoryPoolMXBean EDEN = pool("Eden Space");
    private static final MemoryPoolMXBean SURVIVORS = pool("Survivor Space");
    private static final MemoryPoolMXBean TENURED = pool("Tenured Gen");
    private static final List<GarbageCollectorMXBean> COLLECTORS =
            ManagementFactory.getGarbageCollectorMXBeans();
    private static final List<BufferPoolMXBean> BUFFERS =
            ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class);
    /** Keeps the JIT from leaving out the allocation. */
    private static volatile byte[] ballast;

    record Weighed(Object value, long bytes) {}

    /** `allocated` is eden's whole room if it ran out. `live` is 0 if it did not. */
    private record Pass(Object value, long allocated, long live, long offHeap, long nanoseconds) {}

    private final EntryPoint entry;
    private final List<?> input;

    Scale(EntryPoint entry, List<?> input) {
        this.entry = entry;
        this.input = input;
    }

    Weighed weigh() throws Throwable {
        Pass whole = inNewThread(Long.MAX_VALUE);
        long spent = whole.nanoseconds;
        long peak = whole.allocated <= 2 * MARGIN_BYTES ? whole.allocated : whole.live;
        for (int point : POINTS) {
            if (whole.live == 0 && peak >= whole.allocated - 2 * MARGIN_BYTES) {
                peak = whole.allocated; // It left no garbage to speak of.
                break;
            }
            Pass pass = inNewThread(whole.allocated * point / POINTS.length - MARGIN_BYTES);
            peak = Math.max(peak, pass.live);
            if ((spent += pass.nanoseconds) > MOST_NANOSECONDS) {
                break;
            }
        }
        return new Weighed(whole.value, peak + whole.offHeap);
    }

    /** A new thread has a stack that no earlier call has touched. */
    private Pass inNewThread(long room) throws Throwable {
        FutureTask<Pass> pass = new FutureTask<>(() -> pass(room));
        new Thread(null, pass, "main", Stopwatch.STACK_BYTES).start();
        try {
            return pass.get();
        } catch (ExecutionException thrown) {
            throw thrown.getCause() instanceof ExecutionException own ? own.getCause() : thrown.getCause();
        }
    }

    /** Makes the call with at most `room` bytes free in eden. */
    private Pass pass(long room) throws Exception {
        // Static fields start afresh, or a cache would make later passes lighter.
        EntryPoint.Call call = entry.prepare(entry.solution().load(), input);
        boolean isFirst = room == Long.MAX_VALUE;
        System.gc();
        long offHeap = isFirst ? -offHeap() : 0;
        long began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        long collections = collections();
        long capacity = EDEN.getUsage().getCommitted();
        ballast = new byte[(int) Math.max(0, capacity - used(EDEN) - Math.max(room, 0))];
        ballast = null;
        EDEN.resetPeakUsage();
        SURVIVORS.resetPeakUsage();
        TENURED.resetPeakUsage();
        long kept = used(SURVIVORS) + used(TENURED);
        long filled = used(EDEN);
        Object value;
        try {
            value = call.make();
        } catch (Throwable thrown) {
            throw new ExecutionException(thrown);
        }
        long allocated = used(EDEN) - filled;
        long live = peak(SURVIVORS) + peak(TENURED) - kept;
        if (collections() > collections) {
            allocated = capacity - filled;
            // What set the collection off was at least as large as the room that was left.
            live += capacity - peak(EDEN);
        }
        long nanoseconds = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - began;
        return new Pass(value, allocated, live, isFirst ? Math.max(0, offHeap + offHeap()) : 0, nanoseconds);
    }

    /** Direct buffers, and the pages that large stacks have touched. */
    private static long offHeap() throws IOException {
        long bytes = BUFFERS.stream().mapToLong(BufferPoolMXBean::getMemoryUsed).sum();
        boolean isStack = false;
        for (String line : Files.readAllLines(Path.of("/proc/self/smaps"))) {
            if (line.contains(" rw-p ")) {
                String[] range = line.split("[- ]", 3);
                long start = Long.parseUnsignedLong(range[0], 16);
                long size = Long.parseUnsignedLong(range[1], 16) - start;
                isStack = start >= END_OF_HEAP && size > Stopwatch.STACK_BYTES / 2;
            } else if (isStack && line.startsWith("Rss:")) {
                bytes += 1024 * Long.parseLong(line.replaceAll("\\D", ""));
                isStack = false;
            }
        }
        return bytes;
    }

    private static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : COLLECTORS) {
            count += collector.getCollectionCount();
        }
        return count;
    }

    private static long used(MemoryPoolMXBean pool) {
        return pool.getUsage().getUsed();
    }

    private static long peak(MemoryPoolMXBean pool) {
        return pool.getPeakUsage().getUsed();
    }

    private static MemoryPoolMXBean pool(String name) {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals(name)).findAny().orElseThrow();
    }
}
