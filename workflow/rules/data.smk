checkpoint fetch:
    """Download a built-in data set that is not there yet, and check its digest."""
    localrule: True
    output:
        outcome=pipeline.cache / "fetch" / "{dataset}.{attempt}.json",
    log:
        pipeline.cache / "fetch" / "{dataset}.{attempt}" / "fetch.log",
    params:
        settings=pipeline.download,
    conda:
        pipeline.environment
    shell:
        STEP + " fetch {params.settings:q} {log:q} --output {output:q}"


rule read:
    """Read the user's files or the data set, whose paths are among the settings."""
    output:
        records=DATA / "records.parquet",
        texts=DATA / "texts.parquet",
    log:
        DATA / "read.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    conda:
        pipeline.environment
    shell:
        STEP + " read {params.settings:q} {log:q} --output {output:q}"


rule tokenize:
    """Count the words of each document."""
    input:
        texts=rules.read.output.texts,
    output:
        words=DATA / "words.parquet",
    log:
        DATA / "tokenize.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    conda:
        pipeline.environment
    shell:
        STEP + " tokenize {params.settings:q} {log:q} --texts {input.texts:q} --output {output:q}"


checkpoint prune:
    """Build the network. Its plan says which methods suit it, and so which jobs follow."""
    input:
        records=rules.read.output.records,
    output:
        graph=NETWORK / "graph.parquet",
        plan=NETWORK / "plan.json",
    log:
        NETWORK / "prune.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    conda:
        pipeline.environment
    shell:
        STEP + " prune {params.settings:q} {log:q} --records {input.records:q} --output {output:q}"


rule split:
    """Cut the history into a validation and a test window, or else hold out at random."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
    output:
        splits=TEST / "splits.parquet",
    log:
        TEST / "split.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    conda:
        pipeline.environment
    shell:
        STEP + " split {params.settings:q} {log:q} --graph {input.graph:q} --words {input.words:q}"
        " --output {output:q}"
