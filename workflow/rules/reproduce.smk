rule experiment_topics:
    """Fit LDA to the training years of the topical kernel's experiment."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
    output:
        topics=NETWORK / "{lda}" / "topics.parquet",
    log:
        NETWORK / "{lda}" / "experiment_topics.log",
    params:
        settings=pipeline.settings,
    priority: 1
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("experiment_topics", input, output, params.settings, log, threads)


rule experiment:
    """Run one part of a published experiment on a data set."""
    input:
        graph=rules.prune.output.graph,
        topics=pipeline.planned(rules.experiment_topics.output.topics),
    output:
        part=NETWORK / "{experiment}" / "part.parquet",
    log:
        NETWORK / "{experiment}" / "experiment.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("experiment", input, output, params.settings, log, threads)


rule simulation:
    """Run one part of a published experiment on generated graphs."""
    output:
        part=CODE / "{simulation}" / "part.parquet",
    log:
        CODE / "{simulation}" / "simulation.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("experiment", input, output, params.settings, log, threads)


rule reproduction:
    """Set the measurements against the published claims."""
    input:
        parts=pipeline.planned(rules.experiment.output.part, rules.simulation.output.part),
    output:
        page=pipeline.shown(report, CODE / "{reproduction}" / "report.html"),
        results=CODE / "{reproduction}" / "results.parquet",
    log:
        CODE / "{reproduction}" / "reproduction.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("reproduction", input, output, params.settings, log, threads)
