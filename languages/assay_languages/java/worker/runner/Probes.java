package $assay;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/** A byte for each probe, in memory that the host can still read if this process dies. */
public final class Probes {
    private static final ByteBuffer HITS = map(System.getProperty("assay.probes"));

    private Probes() {}

    public static void hit(int probe) {
        HITS.put(probe, (byte) 1);
    }

    public static void step() {
        Steps.take();
    }

    /** The probes hit since the last call. */
    public static List<Integer> take(int count) {
        List<Integer> hit = new ArrayList<>();
        for (int probe = 0; probe < count; probe++) {
            if (HITS.get(probe) != 0) {
                HITS.put(probe, (byte) 0);
                hit.add(probe);
            }
        }
        return hit;
    }

    private static ByteBuffer map(String path) {
        try (RandomAccessFile file = new RandomAccessFile(path, "rw")) {
            return file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, file.length());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
