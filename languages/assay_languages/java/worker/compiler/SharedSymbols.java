package assay.worker;

import static javax.tools.JavaFileObject.Kind.CLASS;
import static javax.tools.StandardLocation.CLASS_PATH;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.tools.javac.api.BasicJavacTask;
import com.sun.tools.javac.api.JavacTaskPool;
import com.sun.tools.javac.code.Kinds;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.PackageSymbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.platform.PlatformDescription;
import com.sun.tools.javac.tree.JCTree.JCFieldAccess;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.util.Context;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.tools.Diagnostic;
import javax.tools.JavaFileManager;

/**
 * Compiles with what javac has already read of the JDK and the class path, as JShell does.
 * Reading those is most of the cost of a small file.
 *
 * <p>This is only for a file that adds new classes to an existing package, since those can be
 * taken out again without a trace. Whatever else might depend on earlier files is declined.
 */
final class SharedSymbols {
    /** javac never forgets a name, so its tables are dropped now and then. */
    private static final int MAX_USES = 500;

    private final JavaFileManager files;
    private final List<String> options;
    private final Set<String> knownPackages = new HashSet<>(Set.of(""));
    private JavacTaskPool pool = new JavacTaskPool(1);
    private PlatformDescription platform;
    private int uses;

    SharedSymbols(JavaFileManager files, List<String> options) {
        this.files = files;
        this.options = options;
    }

    /** False when the file needs a compiler of its own, and `result` is to be ignored. */
    boolean compile(Compilation.Source source, Compilation result) {
        if (uses == MAX_USES) {
            discard();
        }
        try {
            return pool.getTask(Writer.nullWriter(), files, result, options, null, List.of(source),
                    task -> compile(task, result));
        } catch (RuntimeException spoilt) {
            discard();
            if (spoilt.getCause() instanceof VirtualMachineError) {
                throw spoilt;
            }
            return false;
        }
    }

    void discard() {
        pool = new JavacTaskPool(1);
        uses = 0;
        close(platform);
        platform = null;
    }

    private boolean compile(JavacTask task, Compilation result) {
        Context context = ((BasicJavacTask) task).getContext();
        // With --release each task opens the JDK's history, but only the first one's is read.
        PlatformDescription opened = context.get(PlatformDescription.class);
        if (uses++ == 0) {
            platform = opened;
        }
        try {
            CompilationUnitTree unit = task.parse().iterator().next();
            if (!result.errors.isEmpty()) {
                return true;
            }
            Set<String> declared = newClasses(unit);
            if (declared.isEmpty()) {
                return false;
            }
            task.analyze();
            boolean doubtful = result.errors.isEmpty()
                    ? importsEmptyPackage(unit)
                    : result.errors.stream().anyMatch(SharedSymbols::blamesPackage);
            if (result.errors.isEmpty()) {
                task.generate();
            }
            forget(declared, Symtab.instance(context));
            return !doubtful;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        } finally {
            if (opened != platform) {
                close(opened);
            }
        }
    }

    /** The file's top-level classes, or none if it might replace a class or add a package. */
    private Set<String> newClasses(CompilationUnitTree unit) throws IOException {
        String home = unit.getPackageName() == null ? "" : unit.getPackageName().toString();
        if (!knownPackages.contains(home)
                && !files.list(CLASS_PATH, home, Set.of(CLASS), false).iterator().hasNext()) {
            return Set.of();
        }
        knownPackages.add(home);
        Set<String> names = new HashSet<>();
        for (Tree declaration : unit.getTypeDecls()) {
            String simple = declaration instanceof ClassTree type ? "" + type.getSimpleName() : "";
            String name = home.isEmpty() ? simple : home + "." + simple;
            // A name in lower case could clash with a package that another file had looked up.
            if (simple.isEmpty() || !Character.isUpperCase(simple.charAt(0)) || name.contains("$")
                    || files.getJavaFileForInput(CLASS_PATH, name, CLASS) != null) {
                return Set.of();
            }
            names.add(name);
        }
        return names;
    }

    /** Java 8 allows `import org.*` once any package below `org` has been read. */
    private static boolean importsEmptyPackage(CompilationUnitTree unit) {
        for (ImportTree line : unit.getImports()) {
            if (line.getQualifiedIdentifier() instanceof JCFieldAccess name
                    && TreeInfo.symbol(name.selected) instanceof PackageSymbol imported
                    && imported.members().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** For the same reason, "package org does not exist" can turn into this. */
    private static boolean blamesPackage(Diagnostic<?> error) {
        return error.getMessage(null).contains("location: package ");
    }

    private static void forget(Set<String> declared, Symtab table) {
        List<ClassSymbol> added = new ArrayList<>();
        for (ClassSymbol symbol : table.getAllClasses()) {
            if (symbol.classfile != null && symbol.kind != Kinds.Kind.ERR) {
                continue;
            }
            String name = symbol.flatname.toString();
            int nested = name.indexOf('$');
            if (declared.contains(nested < 0 ? name : name.substring(0, nested))) {
                added.add(symbol);
            } else if (symbol.kind == Kinds.Kind.ERR) {
                throw new IllegalStateException("javac reports a missing class only once");
            }
        }
        for (ClassSymbol symbol : added) {
            PackageSymbol home = symbol.packge();
            table.removeClass(home.modle, symbol.flatname);
            if (home.members_field != null) {
                home.members_field.remove(symbol);
            }
        }
    }

    private static void close(PlatformDescription description) {
        try {
            if (description != null) {
                description.close();
            }
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
