# From the checkout: conda env create -f envs/environment.yaml
name: linkcast
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  # PyPI has no builds of these two for this Python.
  - gensim=4.4
  - immutables
  # gensim brings these two, and conda-forge's SciPy fails to load after pip's PyArrow
  # (CXXABI_1.3.15). They are older than requirements.txt says, so that pip replaces them.
  - numpy<2.5.5
  - scipy<1.18.1
  - pip
  # conda-forge has no Snakemake, so it comes from pip, with the rest at the tested versions.
  - pip:
      - --constraint requirements.txt
      - ..
