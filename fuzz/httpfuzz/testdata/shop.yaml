# One of each kind of schema, parameter and body that requests are drawn from.
openapi: 3.0.3
info: {title: Shop, version: "1"}
servers: [{url: /v1}]
paths:
  /categories:
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Category"}
      responses: &any {default: {description: Anything}}
  /categories/{id}/products:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer, minimum: 1}}
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "product.yaml"}
      responses: *any
  /payments:
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf: [{$ref: "#/components/schemas/Card"}, {$ref: "#/components/schemas/Cash"}]
              discriminator: {propertyName: kind, mapping: {card: "#/components/schemas/Card", cash: "#/components/schemas/Cash"}}
      responses: *any
  /search/{term}:
    get:
      parameters:
        - {name: term, in: path, required: true, schema: {type: string}}
        - {name: page, in: query, required: true, schema: {type: integer, format: int32}}
        - {name: sizes, in: query, schema: &sizes {type: array, minItems: 1, items: {type: integer, minimum: 30, maximum: 45}}}
        - {name: list, in: query, explode: false, schema: *sizes}
        - {name: piped, in: query, explode: false, style: pipeDelimited, schema: *sizes}
        - {name: filter, in: query, style: deepObject, explode: true, schema: &filter {type: object, required: [new], properties: {new: {type: boolean}}}}
        - {name: near, in: query, content: {application/json: {schema: *filter}}}
        - {name: X-Trace, in: header, required: true, schema: {type: string, format: uuid}}
        - {name: lang, in: cookie, required: true, schema: {type: string, enum: [es, qu]}}
        - {name: visits, in: cookie, required: true, schema: {type: integer}}
      responses: *any
  /login:
    post:
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: &login {type: object, required: [user, pin], properties: {user: {type: string, minLength: 1}, pin: {type: integer}}}
      responses: *any
  /upload:
    post:
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: {type: object, required: [file], properties: {file: {type: string, minLength: 1}}}
      responses: *any
components:
  schemas:
    Category:
      type: object
      required: [name]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string, minLength: 2, maxLength: 8}
        rank: {type: integer, minimum: 10, maximum: 5000, exclusiveMaximum: true}
        children: {type: array, items: {$ref: "#/components/schemas/Category"}}
    Payment:
      type: object
      required: [kind, cents]
      properties: {kind: {type: string}, cents: {type: integer, minimum: -7, multipleOf: 5}}
    Card:
      allOf:
        - $ref: "#/components/schemas/Payment"
        - {required: [number], properties: {number: {type: string, pattern: '^\d{4}( \d{4}){3}$'}, cents: {maximum: 900}}}
    Cash:
      allOf: [{$ref: "#/components/schemas/Payment"}]
