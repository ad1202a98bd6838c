package assay.worker;

import java.util.ArrayList;
import java.util.List;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.MavenExecutionException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.PluginResolutionException;
import org.apache.maven.plugin.internal.PluginDependenciesResolver;
import org.apache.maven.project.MavenProject;

/** Has Maven download a pom's plugins just as it would to run them, and runs none. */
public final class Fetcher extends AbstractMavenLifecycleParticipant {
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

    /** The property `plugins` names them, since Maven adds others that tests do not need. */
    private static List<Plugin> wanted(MavenProject project) {
        List<Plugin> wanted = new ArrayList<>();
        for (Plugin plugin : project.getBuildPlugins()) {
            if (!words(project, "plugins").contains(plugin.getArtifactId())) {
                continue;
            }
            wanted.add(plugin);
            if (plugin.getArtifactId().equals("maven-surefire-plugin")) {
                // Surefire would fetch its provider only once it has seen the tests' libraries.
                for (String name : words(project, "providers")) {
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

    private static List<String> words(MavenProject project, String property) {
        return List.of(project.getProperties().getProperty(property, "").split(" "));
    }
}
