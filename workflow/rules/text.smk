rule tokenize:
    """Count the words of every document."""
    input:
        ancient(pipeline.parents("tokenize")),
    output:
        pipeline.output("tokenize"),
    log:
        pipeline.log("tokenize"),
    threads: 4
    shell:
        STAGE


rule topics:
    """Fit LDA to the documents up to one cut-off."""
    input:
        ancient(pipeline.parents("topics")),
    output:
        pipeline.output("topics"),
    log:
        pipeline.log("topics"),
    threads: 4
    shell:
        STAGE
