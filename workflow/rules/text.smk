rule tokenize:
    """Count the words of every document."""
    input:
        pipeline.parents("tokenize"),
    output:
        pipeline.output("tokenize"),
    log:
        pipeline.log("tokenize"),
    threads: pipeline.threads("tokenize")
    resources:
        mem_mb=pipeline.memory("tokenize"),
        runtime=pipeline.minutes("tokenize"),
    shell:
        STAGE


rule topics:
    """Fit LDA to the documents up to one cut-off."""
    input:
        pipeline.parents("topics"),
    output:
        pipeline.output("topics"),
    log:
        pipeline.log("topics"),
    threads: pipeline.threads("topics")
    resources:
        mem_mb=pipeline.memory("topics"),
        runtime=pipeline.minutes("topics"),
    shell:
        STAGE
