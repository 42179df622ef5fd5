"""Finding or starting a Spark session, and putting its failures in plain words."""

import atexit
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import PySparkException, PythonException
from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession

from rough_sql.errors import InputError, ResourceError
from rough_sql.options import RunOptions
from rough_sql.wording import parse_size

LEAST_JAVA = 17
_TASK_MEMORY = 2_000_000_000
_LEAST_TASK_MEMORY = 100_000_000
_PYTHON_MEGABYTES = 512
_ON_THIS_MACHINE = r"local(-cluster)?(\[.*\])?|spark://(localhost|127\.0\.0\.1):\d+"
_MASTERS = r"local(\[(\*|[1-9]\d*)(, ?\d+)?\])?|yarn|spark://.+:\d+|k8s://.+"

# For reading and writing DataFrames. A caller's own choices must not change an answer.
_SQL_SETTINGS = {
    "spark.sql.caseSensitive": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
    "spark.sql.timestampType": "TIMESTAMP_LTZ",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
}
# The driver's JVM mostly schedules tasks, so its best compiler would cost more than it saves.
_LIGHT_JVM = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m"


def find_session(options: RunOptions) -> SparkSession:
    """The caller's session, or else a new one, which lasts as long as the process."""
    session = options.spark or SparkSession.getActiveSession()
    if session is None:
        return _start_session(options)
    if not isinstance(session, SparkSession):
        raise InputError(
            f"spark= must be a classic SparkSession, not {type(session).__module__}."
            f"{type(session).__name__}. Spark Connect is not supported."
        )
    running = session.sparkContext.master
    if (options.master or running) != running:
        raise InputError(f"A Spark session is already running on {running}. Leave master out.")
    return session


def private_session(session: SparkSession) -> SparkSession:
    """One on the same cluster, whose views and settings the caller never sees."""
    private = session.newSession()
    for name, value in _SQL_SETTINGS.items():
        private.conf.set(name, value)
    return private


def resources(session: SparkSession, options: RunOptions, own_memory: int) -> tuple[int, int]:
    """The cores that the cluster has now, and the bytes of memory for a task on one of them."""
    context: Any = session.sparkContext
    cores = context.defaultParallelism
    if options.memory_limit is None and not context.master.startswith("local"):
        return cores, min(_TASK_MEMORY, own_memory)
    # The driver is listed too. With a local master it is the only executor.
    executors = max(len(context._jsc.sc().statusTracker().getExecutorInfos()) - 1, 1)
    return cores, max(own_memory // max(cores // executors, 1), _LEAST_TASK_MEMORY)


def check_shared(master: str, shared: str | None) -> None:
    if not shared and not re.fullmatch(_ON_THIS_MACHINE, master):
        raise InputError(
            f"The workers of {master} need a folder that they and this machine can all reach, "
            "such as hdfs:///tmp or an NFS mount. Name it with --shared-dir."
        )


def cause(error: BaseException) -> str:
    """The sentence that says what went wrong, from under Java's stack traces."""
    text = str(error)
    if isinstance(error, Py4JJavaError):
        java = error.java_exception
        while java.getCause() is not None:
            java = java.getCause()
        text = java.toString()
    if "Traceback (most recent call last)" in text:
        # An error in a task's Python comes with both languages' stack traces.
        text = [text, *re.findall(r"(?m)^[\w.]+: .*", text)][-1]
    line = text.strip().partition("\n")[0].partition(" SQLSTATE")[0]
    return line[:500].rstrip(".") + "."


@contextmanager
def cluster_errors() -> Iterator[None]:
    try:
        yield
    except (Py4JError, PythonException, ConnectionError) as error:
        problem = cause(error)
        advice = "Check the cluster's logs."
        if re.search("OutOfMemory|OUT_OF_MEMORY|UNABLE_TO_ACQUIRE_MEMORY", problem):
            advice = "Raise spark.executor.memory, or lower --chunk-size."
        elif "No space left" in problem:
            advice = "Free some space, or name a larger disk with --temp-dir or --shared-dir."
        elif "ModuleNotFound" in problem:
            advice = "Install rough-sql on every worker."
        elif "FileNotFound" in problem:
            advice = "Check that every worker can reach --shared-dir and the source."
        raise ResourceError(f"The Spark job failed: {problem} {advice}") from error


def _start_session(options: RunOptions) -> SparkSession:
    master = options.master or f"local[{options.threads or '*'}]"
    if not re.fullmatch(_MASTERS, master):
        raise InputError(
            f"--master cannot be {master!r}. Use local[4], spark://HOST:7077, yarn or k8s://URL."
        )
    check_shared(master, options.shared_dir)
    _check_java()
    log = Path(__file__).with_name("spark_log.properties").as_uri()
    settings = {
        "spark.master": master,
        "spark.app.name": "rough-sql",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.memory": "2g",
        "spark.driver.defaultJavaOptions": f"{_LIGHT_JVM} -Dlog4j2.configurationFile={log}",
    }
    # DuckDB's memory is outside the heap, and YARN and Kubernetes must allow for it.
    memory = parse_size("--memory-limit", options.memory_limit) if options.memory_limit else None
    overhead = "memoryOverhead" if memory else "minMemoryOverhead"
    settings[f"spark.executor.{overhead}"] = (
        f"{(memory or _TASK_MEMORY) // 2**20 + _PYTHON_MEGABYTES}m"
    )
    if options.temp_dir is not None:
        settings["spark.local.dir"] = str(Path(options.temp_dir).absolute())
    if re.fullmatch(_ON_THIS_MACHINE, master):
        settings |= dict.fromkeys(("spark.driver.bindAddress", "spark.driver.host"), "127.0.0.1")
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        # The workers can then run this very Python and this very code.
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        settings["spark.executorEnv.PYTHONPATH"] = str(Path(__file__).parents[2])
    # pyspark would log each failed query as JSON, on top of raising it.
    PySparkLogger.getLogger("SQLQueryContextLogger").disabled = True
    # py4j would log an interrupt with its traceback.
    logging.getLogger("py4j.clientserver").disabled = True
    logging.getLogger().addFilter(lambda record: "py4j" not in Path(record.pathname).parts)
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        session = SparkSession.builder.config(map=dict(settings)).getOrCreate()
    except (Py4JError, PySparkException) as error:
        raise ResourceError(
            f"Cannot start Spark on {master}: {cause(error)} Check --master, and that it is up."
        ) from error
    if signal.getsignal(signal.SIGINT) is not on_interrupt:
        signal.signal(signal.SIGINT, on_interrupt)  # pyspark has put in its own.
    atexit.register(_stop_jvm_context, session.sparkContext)
    return session


def _stop_jvm_context(context: Any) -> None:
    """pyspark's own `stop` then waits a second for a thread that ends with the process anyway."""
    with suppress(Py4JError, ConnectionError):
        if context._jsc:
            context._jsc.stop()


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if java:
        report = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
        version = re.search(r'version "(\d+)', report)
        if version and int(version[1]) >= LEAST_JAVA:
            return
    where = f"JAVA_HOME ({home})" if home else "the PATH"
    raise InputError(
        f"--engine spark needs Java {LEAST_JAVA} or later, and there is none in {where}. Install "
        "one (on Debian, openjdk-17-jre-headless) or set JAVA_HOME; or use the default engine."
    )
