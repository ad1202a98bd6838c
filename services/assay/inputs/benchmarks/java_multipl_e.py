"""The Java rows of MultiPL-E."""

from assay.inputs.benchmarks.java_program import program_task
from assay.inputs.rows import Row
from assay_proto.v1.task_pb2 import Task

_POM = b"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>assay</groupId><artifactId>multipl-e</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.javatuples</groupId><artifactId>javatuples</artifactId><version>1.2</version>
    </dependency>
  </dependencies>
</project>
"""


def recognises(row: Row) -> bool:
    return row.keys() >= {"name", "prompt", "tests"} and row.get("language") == "java"


def task(row: Row) -> Task:
    task = program_task(row, id_field="name", tests_field="tests")
    task.files["pom.xml"] = _POM
    return task
