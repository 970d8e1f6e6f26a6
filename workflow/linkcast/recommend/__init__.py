"""From scores to lists: ranking, retrieval, filters, reasons and newcomers."""
