"""Files that list a graph: GraphML, GEXF, GML and Pajek."""
