checkpoint fetch:
    """Download a built-in data set that is not there yet, and check its digest."""
    localrule: True
    output:
        outcome=pipeline.cache / "fetch" / "{dataset}.{attempt}.json",
    log:
        pipeline.cache / "fetch" / "{dataset}.{attempt}" / "fetch.log",
    params:
        settings=pipeline.download,
    run:
        run_job("fetch", input, output, params.settings, log, threads)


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
    run:
        run_job("read", input, output, params.settings, log, threads)


rule tokenize:
    """Count the words of each document."""
    input:
        texts=rules.read.output.texts,
    output:
        words=DATA / "words.parquet",
    log:
        DATA / "tokenize.log",
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("tokenize", input, output, {}, log, threads)


rule encode:
    """With `encoder`, turn each document into a pretrained sentence encoder's vector."""
    input:
        texts=rules.read.output.texts,
    output:
        embeddings=DATA / "{encoder}" / "embeddings.parquet",
    log:
        DATA / "{encoder}" / "encode.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("encode", input, output, params.settings, log, threads)


EMBEDDINGS = pipeline.planned(rules.encode.output.embeddings)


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
    run:
        run_job("prune", input, output, params.settings, log, threads)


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
    run:
        run_job("split", input, output, params.settings, log, threads)
