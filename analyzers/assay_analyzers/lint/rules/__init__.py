"""Every rule, in the order of the manual. docs/adding-a-rule.md shows how to write one."""

from assay_analyzers.lint.rules import checks, running, target, tidiness

RULES = (
    checks.no_assertion,
    checks.constant_assertion,
    checks.needless_assertion,
    checks.swallowed_failure,
    target.never_calls_subject,
    target.redefines_subject,
    target.wrong_package,
    tidiness.unused_import,
    tidiness.wildcard_import,
    tidiness.needless_modifier,
    tidiness.needless_instance,
    running.test_name,
    running.duplicate_test,
    running.skipped_test,
    running.sleeping_test,
)
