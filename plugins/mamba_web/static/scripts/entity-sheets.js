// The table's downloads: a row for each entity, or for each of their mentions.

import { known, organismOf, taxonOf } from "./catalog.js";

const ENTITY_HEADER = "name type mentions ids texts documents files organism taxon score";
const MENTION_HEADER = "document file link start end text type ids name organism taxon score";

const organismCells = ({ ids }) => [organismOf(known(ids[0])), taxonOf(known(ids[0]))];
const distinct = (values) => [...new Set(values)].filter(Boolean);

export const entitySheet = (entities) => [
  ENTITY_HEADER.split(" "),
  ...entities.map((entity) => {
    const { name, type, mentions, ids, texts, score } = entity;
    const documents = [...entity.documents];
    const places = ["id", "file"].map((key) => distinct(documents.map((each) => each[key])));
    const organism = organismCells(entity);
    return [name, type, mentions.length, ids, [...texts], ...places, ...organism, score];
  }),
];

export const mentionSheet = (entities) => [
  MENTION_HEADER.split(" "),
  ...entities
    .flatMap(({ mentions }) => mentions)
    .sort((a, b) => a.document.number - b.document.number || a.start - b.start)
    .map(({ document: { id, file, address }, annotation, text, entity }) => {
      const { start, end, type, ids, name, score } = annotation;
      const organism = organismCells(entity);
      return [id, file, address, start, end, text, type, ids, name, ...organism, score];
    }),
];
