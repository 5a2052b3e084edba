type: object
required: [price, tags, since]
properties:
  price: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 99.5}
  weight: {type: number, multipleOf: 0.25, minimum: 0, maximum: 100}
  tags: {type: array, uniqueItems: true, minItems: 1, maxItems: 3, items: {type: string, enum: [a, b, c]}}
  since: {type: string, format: date}
  changed: {type: string, format: date-time, example: "2026-03-09T07:00:00Z"}
  photo: {type: string, format: byte}
  code: {type: string, pattern: '^[\u0041-\u005A]+$', maxLength: 6}
  note: {type: string, nullable: true}
  stock: {type: object, additionalProperties: {type: integer}}
  extra: {nullable: true}
