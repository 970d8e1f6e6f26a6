# Figures from the papers, to set beside what `linkcast reproduce` measures.

tgk:
  source: >-
    Chaturvedi, Daumé III, Moon and Srivastava (2012). A Topical Graph Kernel for Link Prediction
    in Labeled Graphs.
  training_links: 136000
  test_links: 26000
  # Table 1: F-measure at L = 500 and K = 500.
  table:
    baseline: {cv: 0.3066, "3:1": 0.6640, "1:1": 0.6049}
    tgk: {cv: 0.4292, "3:1": 0.7670, "1:1": 0.7434}
  # Figure 2a at L = 100, as the paper's text rounds it.
  fewest_links: {baseline: 0.20, tgk: 0.53}
