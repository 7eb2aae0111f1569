from mamba.tagger import IndexTagger, IndexWriter, NameRule


def build(path, terms, block=(), allow=(), organisms=None, profile="mamba"):
    """Compile (name, id, type[, rules]) rows as they are, without respellings."""
    with IndexWriter(path, profile) as writer:
        handles = {}
        for name, id, type, *rules in terms:
            if id not in handles:
                handles[id] = writer.add_entity(
                    id, type, name, organism=(organisms or {}).get(id, 0)
                )
            writer.add_name(handles[id], name, *rules or [NameRule.NONE])
        for texts, add in ((block, writer.block), (allow, writer.allow)):
            for text in texts:
                add(*text) if isinstance(text, tuple) else add(text)
    return IndexTagger(path)


def spans(matches):
    return [[match.start, match.end, id] for match in matches for id in match.ids]
