description: >
  All types, for a machine with 1 GB of memory. It needs no download: it is the starter,
  without the names of over 50 characters. That saves only 2% of the index; to save more, copy this
  file and keep fewer `types`.
sources:
  - recipe: starter
    max_name_length: 50
