rule filters:
    """Check the user's filters against the network, before any long work."""
    input:
        graph=rules.prune.output.graph,
    output:
        filters=NETWORK / "{filters}" / "filters.parquet",
    log:
        NETWORK / "{filters}" / "filters.log",
    params:
        settings=pipeline.settings,
    priority: 5
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("filters", input, output, params.settings, log, threads)


rule evaluate:
    """Compare the methods on the test windows, and back-test the chosen one's lists."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
        embeddings=EMBEDDINGS,
        splits=rules.split.output.splits,
        trials=TRIALS,
        choice=rules.refit.output.choice,
        filters=pipeline.planned(rules.filters.output.filters),
    output:
        evaluation=CHOICE / "{evaluation}" / "evaluation.parquet",
    log:
        CHOICE / "{evaluation}" / "evaluate.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("evaluate", input, output, params.settings, log, threads)


rule recommend:
    """List each node's likeliest links, with reasons."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
        embeddings=EMBEDDINGS,
        choice=rules.refit.output.choice,
        filters=pipeline.planned(rules.filters.output.filters),
        topics=pipeline.planned(rules.topics.output.topics),
    output:
        predictions=CHOICE / "{lists}" / "predictions.parquet",
    log:
        CHOICE / "{lists}" / "recommend.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("recommend", input, output, params.settings, log, threads)


rule quiet:
    """With `predict: all`, list the ties that are likeliest to go quiet."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
        embeddings=EMBEDDINGS,
        choice=rules.refit.output.choice,
        filters=pipeline.planned(rules.filters.output.filters),
    output:
        ties=CHOICE / "{quiet}" / "ties.parquet",
    log:
        CHOICE / "{quiet}" / "quiet.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("quiet", input, output, params.settings, log, threads)


rule report:
    """Write the page, and pack it with the tables and the model."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
        embeddings=EMBEDDINGS,
        choice=rules.refit.output.choice,
        evaluation=rules.evaluate.output.evaluation,
        predictions=pipeline.planned(rules.recommend.output.predictions),
        quiet=pipeline.planned(rules.quiet.output.ties),
        filters=pipeline.planned(rules.filters.output.filters),
        topics=pipeline.planned(rules.topics.output.topics),
        sweep=pipeline.planned(rules.sweep.output.metrics),
        exports=pipeline.planned(rules.export_split.output.split),
    output:
        page=pipeline.shown(report, CHOICE / "{evaluation}" / "{report}" / "report.html"),
        results=CHOICE / "{evaluation}" / "{report}" / "results.parquet",
    log:
        CHOICE / "{evaluation}" / "{report}" / "report.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("report", input, output, params.settings, log, threads)
