package assay.worker;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.analysis.ISourceFileCoverage;
import org.jacoco.core.tools.ExecFileLoader;

/** Counts coverage as JaCoCo's report does. It runs none of the classes that it reads. */
public final class Jacoco {
    private Jacoco() {}

    /** A request holds a source file's name, the agent's data, then that file's classes. */
    public static void main(String[] paths) throws IOException {
        Channel channel = new Channel(paths[0], paths[1]);
        while (channel.receive()) {
            String name = channel.text();
            ExecFileLoader data = new ExecFileLoader();
            data.load(new ByteArrayInputStream(channel.bytes()));
            CoverageBuilder coverage = new CoverageBuilder();
            Analyzer analyzer = new Analyzer(data.getExecutionDataStore(), coverage);
            while (channel.hasField()) {
                analyzer.analyzeClass(channel.bytes(), name);
            }
            for (ISourceFileCoverage file : coverage.getSourceFiles()) {
                if (file.getName().equals(name)) {
                    report(channel, file);
                }
            }
            channel.report("done");
        }
    }

    private static void report(Channel channel, ISourceFileCoverage file) {
        List<Integer> covered = new ArrayList<>();
        List<Integer> missed = new ArrayList<>();
        List<Integer> withMissedBranch = new ArrayList<>();
        for (int number = file.getFirstLine(); number <= file.getLastLine(); number++) {
            ILine line = file.getLine(number);
            if (line.getStatus() != ICounter.EMPTY) {
                (line.getStatus() == ICounter.NOT_COVERED ? missed : covered).add(number);
            }
            if (line.getBranchCounter().getMissedCount() > 0) {
                withMissedBranch.add(number);
            }
        }
        channel.report("file", "functions", pair(file.getMethodCounter()),
                "lines", pair(file.getLineCounter()), "branches", pair(file.getBranchCounter()),
                "covered", covered, "missed", missed, "with_missed_branch", withMissedBranch);
    }

    private static List<Integer> pair(ICounter counter) {
        return List.of(counter.getCoveredCount(), counter.getTotalCount());
    }
}
