rule topics:
    """Fit LDA to the documents that are known at each cut-off."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
        splits=rules.split.output.splits,
    output:
        topics=TEST / "{topics}" / "topics.parquet",
    log:
        TEST / "{topics}" / "topics.log",
    params:
        settings=pipeline.settings,
    priority: 4
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("topics", input, output, params.settings, log, threads)


rule walks:
    """Sum the walks in each node's neighbourhood, of which a link's AIG is made."""
    input:
        graph=rules.prune.output.graph,
        splits=rules.split.output.splits,
        topics=pipeline.planned(rules.topics.output.topics),
    output:
        walks=KERNEL / "walks.parquet",
    log:
        KERNEL / "walks.log",
    params:
        settings=pipeline.settings,
    priority: 3
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("walks", input, output, params.settings, log, threads)


rule gram:
    """Compute the kernel between every two of the training links."""
    input:
        graph=rules.prune.output.graph,
        splits=rules.split.output.splits,
        walks=rules.walks.output.walks,
    output:
        gram=KERNEL / "gram.parquet",
    log:
        KERNEL / "gram.log",
    params:
        settings=pipeline.settings,
    priority: 3
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("gram", input, output, params.settings, log, threads)


rule train_kernel:
    """Train the one-class SVM in each window, and measure how it ranks the candidates."""
    input:
        graph=rules.prune.output.graph,
        words=rules.tokenize.output.words,
        splits=rules.split.output.splits,
        walks=rules.walks.output.walks,
        gram=rules.gram.output.gram,
    output:
        trials=KERNEL / "{svm}" / "trials.parquet",
    log:
        KERNEL / "{svm}" / "train_kernel.log",
    params:
        settings=pipeline.settings,
    threads: pipeline.threads
    resources:
        mem_mb=pipeline.memory,
        runtime=pipeline.minutes,
    run:
        run_job("train", input, output, params.settings, log, threads)
