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

hrg:
  source: >-
    Clauset, Moore and Newman (2008). Hierarchical structure and the prediction of missing links in
    networks. Claims as in Badr and Khan's lecture slides on link prediction (2013).
  likelihoods: [0.0016, 0.0433]

srw:
  source: >-
    Backstrom and Leskovec (2011). Supervised Random Walks: Predicting and Recommending Links in
    Social Networks. Figures as in Badr and Khan's lecture slides on link prediction (2013).
  hep-th:
    size: {nodes: 10700, links: 25997, sources: 55, destinations: 6.3, candidates: 110.5}
    "SRW: multiple edge types": {auc: 0.72505, hits: 2.59}
    "LR: All features": {auc: 0.69428, hits: 2.61}
  # The AUC of SRW and of logistic regression.
  unavailable:
    Facebook (Iceland): [0.82799, 0.81681]
    Astro-Ph: [0.70548, 0.67639]
    Cond-Mat: [0.74173, 0.71672]
    Hep-Ph: [0.71238, 0.67426]

latent:
  source: >-
    Sarkar, Chakrabarti and Moore (2011). Theoretical Justification of Popular Link Prediction
    Heuristics. Claims as in Badr and Khan's lecture slides on link prediction (2013).
