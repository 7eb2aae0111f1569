description: >
  The six types, for a machine with 1 GB of memory. It needs no download: it is the starter,
  without the long systematic names that take the most room and that running text seldom has.
sources:
  - recipe: starter
    max_name_length: 50
