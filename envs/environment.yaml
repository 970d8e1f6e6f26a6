# From the checkout: conda env create -f envs/environment.yaml
name: linkcast
channels:
  - conda-forge
dependencies:
  - python=3.14
  # PyPI has no builds of these two for this Python.
  - gensim=4.4
  - immutables
  - pip
  # conda-forge has no Snakemake, so it comes from pip, with the rest at the tested versions.
  - pip:
      - --constraint requirements.txt
      - ..
