"""Decides whether an answer may run in a JVM that others use before and after it.

It may if no class that it can reach names anything that outlives its class loader: no setting of
the JVM, thread, file, reflection or finalizer. Whatever is not listed here is taken to be unsafe,
which costs only time.
"""

import re
from collections.abc import Callable, Iterable

from assay_languages.java import classfile

# Types that may be used in every way, but for the members in _UNSAFE_NAME. None has a constructor
# or factory with an effect outside the object, since JUnit calls those to convert a string.
_OPEN_TYPE = re.compile(
    r"""(?x)
    java/(lang|util|io|text|time)/(\w+(Exception|Error))
  | java/lang/(Object|String|StringBuilder|StringBuffer|CharSequence|Appendable|Math|StrictMath
      |Boolean|Byte|Character|Short|Integer|Long|Float|Double|Number|Void|Enum|Record|Comparable
      |Iterable|Runnable|Cloneable|AutoCloseable|Throwable|Exception|Error|Deprecated
      |FunctionalInterface|SafeVarargs|annotation/\w+)
  | java/math/\w+
  | java/util/(Arrays|Collections|Objects|Optional\w*|Random|SplittableRandom|UUID|BitSet
      |String(Joiner|Tokenizer)|Scanner|Comparator|Enumeration|(List|Primitive)?Iterator|Spliterators?
      |(Abstract|Sequenced)?Collection|(Abstract|Array|Linked)?List|Vector|Stack|Hashtable
      |(Abstract|Hash|LinkedHash|Tree|Sorted|Navigable|Sequenced|Enum|IdentityHash)?(Set|Map)
      |(Abstract|Priority)?Queue|(Array)?Deque|RandomAccess|\w+SummaryStatistics|Base64|HexFormat
      |Locale|Date|(Gregorian)?Calendar|function/\w+|regex/\w+
      |stream/((Base|Int|Long|Double)?Stream|Collectors?)
      |concurrent/(Callable|atomic/Atomic(Boolean|Integer|Long|Reference)))
  | java/time/((format|temporal|chrono)/)?\w+
  | java/text/((Decimal|Number|SimpleDate|Date|Message)?Format|Normalizer)
  | java/io/(Serializable|Closeable|StreamTokenizer|(String|Buffered)?(Reader|Writer)
      |(ByteArray|Buffered|Data)?(In|Out)putStream|InputStreamReader|OutputStreamWriter)
  | java/nio/charset/StandardCharsets
  | \$assay/Checks
  | org/opentest4j/\w+
  | org/junit/jupiter/api/(Assertions|Assumptions|Test|(Before|After)(Each|All)|Disabled|Nested
      |DisplayName|Tags?|Order|RepeatedTest|RepetitionInfo|TestFactory|TestInstance|Named
      |TestMethodOrder|MethodOrderer|Dynamic(Test|Container|Node)|function/\w+)
  | org/junit/jupiter/params/(ParameterizedTest|provider/(Arguments
      |(Value|Csv|Enum|Method|Null|Empty|NullAndEmpty)Source))
  | org/apache/commons/lang3/(StringUtils|ArrayUtils)
  | org/javatuples/\w+
    """
)
# Types of which only these members may be used. They may not be extended, nor be a parameter.
_GUARDED_TYPES = {
    name: frozenset(members.split())
    for name, members in {
        "$assay/Probes": "hit",
        "java/lang/System": "in out err arraycopy nanoTime currentTimeMillis lineSeparator",
        "java/io/PrintStream": "print println printf format append write flush",
        "java/io/PrintWriter": "<init> print println printf format append write flush close",
        "java/lang/Class": "desiredAssertionStatus getName getSimpleName isInstance isArray cast",
        "java/nio/charset/Charset": "",
        # javac's own calls, for lambdas, concatenation, records and patterns. They need a
        # Lookup, which only the JVM can supply here.
        "java/lang/invoke/LambdaMetafactory": "metafactory altMetafactory",
        "java/lang/invoke/StringConcatFactory": "makeConcat makeConcatWithConstants",
        "java/lang/runtime/ObjectMethods": "bootstrap",
        "java/lang/runtime/SwitchBootstraps": "typeSwitch enumSwitch",
        "java/lang/invoke/MethodHandles": "",
        "java/lang/invoke/MethodHandle": "",
        "java/lang/invoke/MethodType": "",
        "java/lang/invoke/CallSite": "",
        "java/lang/invoke/TypeDescriptor": "",
    }.items()
}
# Sought in every text, since a member can be inherited, declared, or named in @MethodSource.
_UNSAFE_NAME = re.compile(
    r"\s*(parallel(Stream|Sort|Prefix|SetAll|Multiply)?|finalize|setDefault"
    r"|assertTimeoutPreemptively)\s*(\(.*)?",
    re.DOTALL,
)
_METHOD_SOURCE = "org/junit/jupiter/params/provider/MethodSource"
_TYPE = r"\[*(?:[BCDFIJSZV]|L[^;<.]+;)"
_DESCRIPTOR = re.compile(rf"(?:\((?:{_TYPE})*\))?{_TYPE}")
_TYPE_IN_DESCRIPTOR = re.compile(r"L([^;]+);")


class Footprint:
    """What one class asks of the classes around it."""

    def __init__(self, data: bytes) -> None:
        parsed = classfile.parse(data)
        descriptors = (text for text in parsed.texts if _DESCRIPTOR.fullmatch(text))
        named = {name for name in parsed.classes if not name.startswith("[")}
        named |= _types_in(descriptors)
        # JUnit can build a parameter from a string, and a subclass inherits every member.
        used_freely = _types_in(text.partition(")")[0] for text in parsed.method_descriptors)
        used_freely.update(parsed.supertypes)
        self.harmless = not (
            any(map(_UNSAFE_NAME.fullmatch, parsed.texts))
            or any(_outermost(name) in _GUARDED_TYPES for name in used_freely)
            or any(_is_guarded(owner, member) for owner, member in parsed.members)
            or any(_opens_a_file(*constructor) for constructor in parsed.constructors)
            # "Class#method" has JUnit call any static method.
            or (_METHOD_SOURCE in named and any("#" in text for text in parsed.texts))
        )
        self.named = named


def may_share(classes: Iterable[str], footprint: Callable[[str], Footprint | None]) -> bool:
    """`footprint` knows the classes of the answer and its task, by names such as `a/B$C`."""
    waiting = list(classes)
    seen = set(waiting)
    while waiting:
        name = waiting.pop()
        if own := footprint(name):
            if not own.harmless:
                return False
            waiting += own.named - seen
            seen |= own.named
        elif not (_outermost(name) in _GUARDED_TYPES or _OPEN_TYPE.fullmatch(_outermost(name))):
            return False
    return True


def _is_guarded(owner: str, member: str) -> bool:
    allowed = _GUARDED_TYPES.get(_outermost(owner))
    return allowed is not None and member not in allowed


def _opens_a_file(owner: str, descriptor: str) -> bool:
    return owner == "java/io/PrintWriter" and descriptor.startswith("(Ljava/lang/String;")


def _outermost(name: str) -> str:
    return name[0] + name[1:].partition("$")[0]


def _types_in(descriptors: Iterable[str]) -> set[str]:
    return {name for text in descriptors for name in _TYPE_IN_DESCRIPTOR.findall(text)}
