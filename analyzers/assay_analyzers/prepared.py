"""Makes a task ready once, and then measures any number of answers against it."""

from assay_analyzers.engines import choose_engine
from assay_analyzers.prepared_task import PreparedTask
from assay_analyzers.quality import add_quality, quality_of
from assay_analyzers.repair.rounds import repair
from assay_analyzers.solutions.prepared import PreparedSolution
from assay_analyzers.subject import ProbedSubject, Subject
from assay_languages.language import Driver, Language
from assay_languages.limits import with_defaults
from assay_languages.metrics import timed
from assay_languages.tasks import asks_for_tests
from assay_proto.v1.analyzer_pb2 import MEASURE_RUN, AnalyzeRequest, Measure
from assay_proto.v1.result_pb2 import Result
from assay_proto.v1.task_pb2 import ENGINE_STOCK, Task

MEASURES = tuple(Measure.ValueType(number) for number in Measure.values() if number)


async def prepare(language: Language, driver: Driver, task: Task) -> PreparedTask:
    choice = choose_engine(language, driver, task)
    with timed("prepare"):
        if not asks_for_tests(task):
            return await PreparedSolution.prepare(language, driver, task, choice)
        if choice.engine == ENGINE_STOCK:
            return Subject(language, task, choice, await driver.prepare_stock(task))
        return await ProbedSubject.prepare(language, driver, task, choice)


async def analyze(prepared: PreparedTask, request: AnalyzeRequest) -> Result:
    """Everything that the request asks of one answer."""
    language, task, code = prepared.language, prepared.task, request.code
    measures, limits = request.measures or MEASURES, with_defaults(request.limits)

    async def run(mended: str) -> Result:
        return await prepared.measure(mended, (MEASURE_RUN,), limits)

    # In this order, the linters' one pass for the review serves lint too.
    with timed("quality"):
        quality = await quality_of(language, task, request, prepared.review)
    result = await prepared.measure(code, measures, limits, list_units=request.list_units)
    add_quality(result, quality)
    if result.HasField("status"):
        result.MergeFrom(
            Result(engine=prepared.choice.engine, engine_reason=prepared.choice.reason)
        )
    if request.repair and (repaired := await repair(language, task, code, result, run)):
        result.repair.CopyFrom(repaired)
    return result
