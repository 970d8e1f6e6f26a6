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
    priority: 4
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    conda:
        pipeline.environment
    shell:
        STEP + " filters {params.settings:q} {log:q} --graph {input.graph:q} --output {output:q}"


rule evaluate:
    """Compare the methods on the test windows, and back-test the chosen one's lists."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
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
    conda:
        pipeline.environment
    shell:
        STEP + " evaluate {params.settings:q} {log:q} --graph {input.graph:q}"
        " --words {input.words:q} --splits {input.splits:q} --trials {input.trials:q}"
        " --choice {input.choice:q} --filters {input.filters:q} --output {output:q}"


rule recommend:
    """List each node's likeliest new links, with reasons."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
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
    conda:
        pipeline.environment
    shell:
        STEP + " recommend {params.settings:q} {log:q} --graph {input.graph:q}"
        " --words {input.words:q} --choice {input.choice:q} --filters {input.filters:q}"
        " --topics {input.topics:q} --output {output:q}"


rule report:
    """Write the page, and pack it with the tables and the model."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
        choice=rules.refit.output.choice,
        evaluation=rules.evaluate.output.evaluation,
        predictions=pipeline.planned(rules.recommend.output.predictions),
        filters=pipeline.planned(rules.filters.output.filters),
        topics=pipeline.planned(rules.topics.output.topics),
        sweep=pipeline.planned(rules.sweep.output.metrics),
        exports=pipeline.planned(rules.export_split.output.split),
    output:
        page=report(CHOICE / "{evaluation}" / "{report}" / "report.html", category="Report"),
        results=CHOICE / "{evaluation}" / "{report}" / "results.parquet",
    log:
        CHOICE / "{evaluation}" / "{report}" / "report.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    conda:
        pipeline.environment
    shell:
        STEP + " report {params.settings:q} {log:q} --graph {input.graph:q}"
        " --words {input.words:q} --choice {input.choice:q} --evaluation {input.evaluation:q}"
        " --predictions {input.predictions:q} --filters {input.filters:q}"
        " --topics {input.topics:q} --sweep {input.sweep:q} --exports {input.exports:q}"
        " --output {output:q}"
