"""From files to checked records: links, documents and papers."""
