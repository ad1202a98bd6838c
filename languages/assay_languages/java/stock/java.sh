#!/bin/sh
# Surefire takes this for `java`. It calls: OPTIONS... -jar BOOTER FOLDER DUMP SETTINGS [PROPERTIES]
for argument; do
    case $argument in
        surefire_*tmp) ;;
        surefire*tmp) settings=$folder/$argument ;;
        /*/surefire*) [ -d "$argument" ] && folder=$argument ;;
    esac
done
maven=/proc/$ASSAY_MAVEN/fd
export JAVA_HOME="$ASSAY_JDK" # Surefire has pointed it at this script.
# A pom can ask for several JVMs at once, and they would share one line to the host.
until mkdir "$TMPDIR/turn" 2>/dev/null; do sleep 0.1; done
# The JVM reads this variable after the pom's argLine, so that cannot lift a limit.
_JAVA_OPTIONS=$ASSAY_LIMITS "$JAVA_HOME/bin/java" "@$ASSAY_FLAGS" "-Dassay.surefire=$settings" \
    "-Dassay.probes=$maven/5" "-javaagent:$ASSAY_AGENT=$maven" "$@"
code=$?
printf '\nfork ended %s\n' $code >>"$maven/3"
rmdir "$TMPDIR/turn"
exit $code
