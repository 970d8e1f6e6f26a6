"""Files that list a graph: GraphML, GEXF, GML, Pajek and Matrix Market."""
