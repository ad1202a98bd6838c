package assay.worker;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import net.sourceforge.pmd.lang.JvmLanguagePropertyBundle;
import net.sourceforge.pmd.lang.LanguageProcessorRegistry;
import net.sourceforge.pmd.lang.LanguagePropertyBundle;
import net.sourceforge.pmd.lang.LanguageVersion;
import net.sourceforge.pmd.lang.ast.Parser.ParserTask;
import net.sourceforge.pmd.lang.ast.SemanticErrorReporter;
import net.sourceforge.pmd.lang.document.FileId;
import net.sourceforge.pmd.lang.document.TextDocument;
import net.sourceforge.pmd.lang.java.JavaLanguageModule;
import net.sourceforge.pmd.lang.rule.RuleSetLoader;
import net.sourceforge.pmd.lang.rule.internal.RuleSets;
import net.sourceforge.pmd.reporting.FileAnalysisListener;
import net.sourceforge.pmd.reporting.Report;
import net.sourceforge.pmd.reporting.RuleViolation;
import net.sourceforge.pmd.util.log.PmdReporter;

/**
 * A PMD that stays warm. It runs none of the code that it reads. PmdAnalysis is not used, since it
 * would compile the rules and read the JDK's classes anew for each answer.
 */
public final class Linter {
    private static final int MAX_CLASS_PATHS = 4;
    private static final int MAX_PER_RULE = 100;
    private static final JavaLanguageModule JAVA = JavaLanguageModule.getInstance();
    private static final Map<String, LanguageProcessorRegistry> processors =
            new LinkedHashMap<>(16, 0.75f, true);

    private Linter() {}

    /** The first request holds the rules; the others a class path, a level, a path and its text. */
    public static void main(String[] paths) throws IOException {
        Channel channel = new Channel(paths[0], paths[1]);
        channel.receive();
        var rules = new RuleSets(new RuleSetLoader().loadFromString("pmd.xml", channel.text()));
        rules.initializeRules(processor(""), PmdReporter.quiet());
        channel.report("ready");
        while (channel.receive()) {
            LanguageProcessorRegistry processor = processor(channel.text());
            LanguageVersion level = level(channel.text());
            FileId path = FileId.fromPathLikeString(channel.text());
            try (var text = TextDocument.readOnlyString(channel.text(), path, level)) {
                var task = new ParserTask(text, SemanticErrorReporter.noop(), processor);
                var tree = processor.getProcessor(JAVA).services().getParser().parse(task);
                rules.apply(tree, new Listener(channel));
            } catch (RuntimeException | AssertionError | StackOverflowError fault) {
                if (!reportFault(channel, fault)) {
                    return;
                }
            }
            channel.report("done");
        }
    }

    /** False if this JVM may now be damaged. */
    private static boolean reportFault(Channel channel, Throwable fault) {
        for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
            if (cause instanceof StackOverflowError) {
                channel.report("crash");
                return false;
            }
        }
        channel.report("fault", "message", Channel.brief(String.valueOf(fault.getMessage())));
        return true;
    }

    private static LanguageVersion level(String number) {
        return JAVA.hasVersion(number) ? JAVA.getVersion(number) : JAVA.getDefaultVersion();
    }

    private static LanguageProcessorRegistry processor(String classPath) {
        if (!processors.containsKey(classPath)) {
            if (processors.size() == MAX_CLASS_PATHS) {
                processors.remove(processors.keySet().iterator().next()).close();
            }
            String jdk = Path.of(System.getProperty("java.home"), "lib", "jrt-fs.jar").toString();
            LanguagePropertyBundle settings = JAVA.newPropertyBundle();
            settings.setProperty(JvmLanguagePropertyBundle.AUX_CLASSPATH,
                    classPath.isEmpty() ? jdk : jdk + File.pathSeparator + classPath);
            var processor = LanguageProcessorRegistry.singleton(JAVA.createProcessor(settings));
            processors.put(classPath, processor);
        }
        return processors.get(classPath);
    }

    private static final class Listener implements FileAnalysisListener {
        private final Channel channel;
        private final Map<String, Integer> counts = new HashMap<>();

        Listener(Channel channel) {
            this.channel = channel;
        }

        @Override
        public void onRuleViolation(RuleViolation violation) {
            String rule = violation.getRule().getName();
            if (counts.merge(rule, 1, Integer::sum) <= MAX_PER_RULE) {
                channel.report("finding", "rule", rule, "line", violation.getBeginLine(),
                        "column", violation.getBeginColumn(),
                        "message", Channel.brief(violation.getDescription()));
            }
        }

        @Override
        public void onSuppressedRuleViolation(Report.SuppressedViolation suppressed) {
            onRuleViolation(suppressed.getRuleViolation());
        }

        @Override
        public void onError(Report.ProcessingError error) {
            throw new IllegalStateException("one of its rules failed", error.getError());
        }

        @Override
        public void close() {}
    }
}
