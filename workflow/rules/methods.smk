rule neighbourhoods:
    """Summarise the walks of every AIG, in one row a node."""
    input:
        pipeline.parents("neighbourhoods"),
    output:
        pipeline.output("neighbourhoods"),
    log:
        pipeline.log("neighbourhoods"),
    threads: pipeline.threads("neighbourhoods")
    resources:
        mem_mb=pipeline.memory("neighbourhoods"),
        runtime=pipeline.minutes("neighbourhoods"),
    shell:
        STAGE


rule gram:
    """Compute the kernel between the sampled training links."""
    input:
        pipeline.parents("gram"),
    output:
        pipeline.output("gram"),
    log:
        pipeline.log("gram"),
    threads: pipeline.threads("gram")
    resources:
        mem_mb=pipeline.memory("gram"),
        runtime=pipeline.minutes("gram"),
    shell:
        STAGE


checkpoint fit:
    """Train one method on one snapshot, or run one part of that, such as a chain."""
    input:
        pipeline.parents("fit"),
    output:
        pipeline.output("fit"),
    log:
        pipeline.log("fit"),
    threads: pipeline.threads("fit")
    resources:
        mem_mb=pipeline.memory("fit"),
        runtime=pipeline.minutes("fit"),
    shell:
        STAGE


rule score:
    """Score one shard of a window's candidates."""
    input:
        pipeline.parents("score"),
    output:
        pipeline.output("score"),
    log:
        pipeline.log("score"),
    threads: pipeline.threads("score")
    resources:
        mem_mb=pipeline.memory("score"),
        runtime=pipeline.minutes("score"),
    shell:
        STAGE


rule heuristics:
    """Fit, score and measure all the cheap methods of one window."""
    input:
        pipeline.parents("heuristics"),
    output:
        pipeline.output("heuristics"),
    log:
        pipeline.log("heuristics"),
    threads: pipeline.threads("heuristics")
    resources:
        mem_mb=pipeline.memory("heuristics"),
        runtime=pipeline.minutes("heuristics"),
    shell:
        STAGE


rule describe:
    """Ask a method fitted on all the data what it found, such as a dendrogram."""
    input:
        pipeline.parents("describe"),
    output:
        pipeline.output("describe"),
    log:
        pipeline.log("describe"),
    threads: pipeline.threads("describe")
    resources:
        mem_mb=pipeline.memory("describe"),
        runtime=pipeline.minutes("describe"),
    shell:
        STAGE
