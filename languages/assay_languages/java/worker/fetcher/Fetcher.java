package assay.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.PluginResolutionException;
import org.apache.maven.plugin.internal.PluginDependenciesResolver;
import org.apache.maven.project.MavenProject;

/** Has Maven download a pom's plugins just as it would to run them, and runs none. */
public final class Fetcher extends AbstractMavenLifecycleParticipant {
    private static final Set<String> NOT_FOR_TESTS = Set.of("maven-clean-plugin",
            "maven-jar-plugin", "maven-install-plugin", "maven-deploy-plugin", "maven-site-plugin");

    private PluginDependenciesResolver resolver;

    /** By now Maven has chosen the versions that the pom leaves open. */
    @Override
    public void afterSessionEnd(MavenSession session) throws MavenExecutionException {
        MavenProject project = session.getTopLevelProject();
        List<String> failures = new ArrayList<>();
        for (Plugin plugin : project == null ? List.<Plugin>of() : wanted(project)) {
            try {
                resolver.resolve(plugin, null, null, project.getRemotePluginRepositories(),
                        session.getRepositorySession());
            } catch (PluginResolutionException failure) {
                failures.add(failure.getMessage());
            }
        }
        if (!failures.isEmpty()) {
            throw new MavenExecutionException(String.join("\n", failures), project.getFile());
        }
    }

    private static List<Plugin> wanted(MavenProject project) {
        List<Plugin> wanted = new ArrayList<>();
        for (Plugin plugin : project.getBuildPlugins()) {
            if (!NOT_FOR_TESTS.contains(plugin.getArtifactId())) {
                wanted.add(plugin);
            }
            if (plugin.getArtifactId().equals("maven-surefire-plugin")) {
                // Surefire would fetch its provider only once it has seen the tests' libraries.
                String names = project.getProperties().getProperty("providers", "surefire-junit4");
                for (String name : names.split(" ")) {
                    Plugin provider = new Plugin();
                    provider.setGroupId("org.apache.maven.surefire");
                    provider.setArtifactId(name);
                    provider.setVersion(plugin.getVersion());
                    wanted.add(provider);
                }
            }
        }
        return wanted;
    }
}
