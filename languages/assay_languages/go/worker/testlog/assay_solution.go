// What a solution's rewritten checks call. Package testing supplies the functions.

package testlog

// MaxCases is how many of a test's checks are told apart. Any more run as the test itself.
const MaxCases = 5000

var (
	// Solution is whether the tests are the task's, so that no flag may leave one out.
	Solution bool
	// Program is whether to run the solution's own main, and no tests.
	Program bool

	// Main runs a program of checks as the test t.
	Main func(t any, main func())
	// Case runs one check of the test t, or of Main's if t is nil. An empty name gets a number.
	// The input and the expected value are source text, and may be empty.
	Case func(t any, name, input, expected string, body func())
	// Show notes the running case's "actual" or "expected" value, for the event that it fails.
	Show func(field string, value any)
	// Returned gives the running case's result, as JSON.
	Returned func(value string)

	// Try evaluates one row of a table. Row, in that row's subtest, raises what Try caught.
	Try func(input string, call func() any) any
	Row func(actual, expected any)

	// These give stand-ins for os.Exit and log.Fatal. They are given the original, to keep it imported.
	Exit   func(original any) func(code int)
	Fatal  func(original any) func(values ...any)
	Fatalf func(original any) func(format string, values ...any)
)

// Actual shows a value in the middle of an expression.
func Actual[T any](value T) T {
	Show("actual", value)
	return value
}
