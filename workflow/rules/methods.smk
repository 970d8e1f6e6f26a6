rule heuristics:
    """Measure all the methods that need no training, in each window."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
        embeddings=EMBEDDINGS,
        splits=rules.split.output.splits,
    output:
        trials=TEST / "{heuristics}" / "trials.parquet",
    log:
        TEST / "{heuristics}" / "heuristics.log",
    params:
        settings=pipeline.settings,
    priority: 1
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("train", input, output, params.settings, log, threads)


rule train:
    """Train a method in each window, and measure how it ranks the candidates."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
        embeddings=EMBEDDINGS,
        splits=rules.split.output.splits,
    output:
        trials=TEST / "{method}" / "trials.parquet",
    log:
        TEST / "{method}" / "train.log",
    params:
        settings=pipeline.settings,
    priority: pipeline.priority
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("train", input, output, params.settings, log, threads)


rule given_scores:
    """Measure a file of scores from another tool in the test windows."""
    input:
        splits=rules.split.output.splits,
    output:
        trials=TEST / "{scores}" / "trials.parquet",
    log:
        TEST / "{scores}" / "given_scores.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("given_scores", input, output, params.settings, log, threads)


TRIALS = pipeline.planned(
    rules.heuristics.output.trials,
    rules.train.output.trials,
    rules.train_kernel.output.trials,
    rules.given_scores.output.trials,
)


rule refit:
    """Choose a method on the validation windows, and fit it on all the data."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
        embeddings=EMBEDDINGS,
        splits=rules.split.output.splits,
        trials=TRIALS,
    output:
        choice=CHOICE / "choice.parquet",
    log:
        CHOICE / "refit.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("refit", input, output, params.settings, log, threads)


rule sweep:
    """Tabulate the metrics of one back-test of several."""
    input:
        splits=rules.split.output.splits,
        trials=TRIALS,
    output:
        metrics=TEST / "{sweep}" / "metrics.parquet",
    log:
        TEST / "{sweep}" / "sweep.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("sweep", input, output, params.settings, log, threads)


rule export_split:
    """Write what another tool needs to take the same test."""
    input:
        graph=rules.prune.output.graph,
        splits=rules.split.output.splits,
        texts=rules.read.output.texts,
    output:
        split=TEST / "{export}" / "split.parquet",
    log:
        TEST / "{export}" / "export_split.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("export_split", input, output, params.settings, log, threads)
