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
    conda:
        pipeline.environment
    shell:
        STEP + " experiment_topics {params.settings:q} {log:q} --graph {input.graph:q}"
        " --words {input.words:q} --output {output:q}"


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
    conda:
        pipeline.environment
    shell:
        STEP + " experiment {params.settings:q} {log:q} --graph {input.graph:q}"
        " --topics {input.topics:q} --output {output:q}"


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
    conda:
        pipeline.environment
    shell:
        STEP + " experiment {params.settings:q} {log:q} --output {output:q}"


rule reproduction:
    """Set the measurements against the published claims."""
    input:
        parts=pipeline.planned(rules.experiment.output.part, rules.simulation.output.part),
    output:
        page=report(CODE / "{reproduction}" / "report.html", category="Report"),
        results=CODE / "{reproduction}" / "results.parquet",
    log:
        CODE / "{reproduction}" / "reproduction.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    conda:
        pipeline.environment
    shell:
        STEP + " reproduction {params.settings:q} {log:q} --parts {input.parts:q}"
        " --output {output:q}"
