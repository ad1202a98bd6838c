package assay.worker;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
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
    private static final Map<String, RuleSets> ruleSets = new HashMap<>();

    private Linter() {}

    /**
     * The first request holds the rules of lint. The others hold a class path, a level, a path, its
     * text, and the texts of any further rule sets. A finding names its set, from 0.
     */
    public static void main(String[] paths) throws IOException {
        Channel channel = new Channel(paths[0], paths[1]);
        channel.receive();
        RuleSets lint = load(channel.text());
        channel.report("ready");
        while (channel.receive()) {
            String classPath = channel.text();
            LanguageVersion level = level(channel.text());
            FileId path = FileId.fromPathLikeString(channel.text());
            String code = channel.text();
            var wanted = new ArrayList<>(List.of(lint));
            while (channel.hasField()) {
                wanted.add(ruleSets.computeIfAbsent(channel.text(), Linter::load));
            }
            LanguageProcessorRegistry processor = processor(classPath);
            try (var text = TextDocument.readOnlyString(code, path, level)) {
                var task = new ParserTask(text, SemanticErrorReporter.noop(), processor);
                var tree = processor.getProcessor(JAVA).services().getParser().parse(task);
                for (int set = 0; set < wanted.size(); set++) {
                    wanted.get(set).apply(tree, new Listener(channel, set));
                }
            } catch (RuntimeException | AssertionError | StackOverflowError fault) {
                if (!reportFault(channel, fault)) {
                    return;
                }
            }
            channel.report("done");
        }
    }

    private static RuleSets load(String text) {
        var rules = new RuleSets(new RuleSetLoader().loadFromString("pmd.xml", text));
        rules.initializeRules(processor(""), PmdReporter.quiet());
        return rules;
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
        private final int set;
        private final Map<String, Integer> counts = new HashMap<>();

        Listener(Channel channel, int set) {
            this.channel = channel;
            this.set = set;
        }

        @Override
        public void onRuleViolation(RuleViolation violation) {
            String rule = violation.getRule().getName();
            if (counts.merge(rule, 1, Integer::sum) <= MAX_PER_RULE) {
                channel.report("finding", "set", set, "rule", rule,
                        "line", violation.getBeginLine(), "column", violation.getBeginColumn(),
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
