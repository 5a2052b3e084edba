openapi: 3.0.3
info:
  title: Court bookings
  version: "1"
paths:
  /api/bookings:
    post:
      summary: Book a court
      description: The checks run in the order validation, court, member, hours, opening hours, past, window, clash.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Order"}
      responses:
        "200": {$ref: "#/components/responses/Booking"}
        "400": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal"}
        "409": {$ref: "#/components/responses/Refusal"}
        "422": {$ref: "#/components/responses/Refusal"}
  /api/bookings/{id}/cancel:
    post:
      summary: Cancel a booking
      description: Cancelling it again changes nothing.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Booking"}
        "404": {$ref: "#/components/responses/Refusal"}
  /api/courts/{id}/availability:
    get:
      summary: List a day's free hours
      parameters:
        - {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/CourtId"}}
        - {name: date, in: query, required: true, schema: {$ref: "#/components/schemas/Date"}}
      responses:
        "200":
          description: The start of each free hour
          content:
            application/json:
              schema:
                type: object
                required: [freeHours]
                properties:
                  freeHours:
                    type: array
                    uniqueItems: true
                    items: {$ref: "#/components/schemas/Hour"}
        "400": {$ref: "#/components/responses/Refusal"}
        "404": {$ref: "#/components/responses/Refusal"}
components:
  schemas:
    CourtId: {type: string, minLength: 1, example: fulbito-1}
    Date: {type: string, format: date, example: "2026-03-09"}
    Hour: {type: integer, minimum: 7, maximum: 21}
    Order:
      type: object
      required: [courtId, memberId, date, startHour, hours, teamName]
      properties:
        courtId: {$ref: "#/components/schemas/CourtId"}
        memberId: {type: string, minLength: 1, example: m-1}
        date: {$ref: "#/components/schemas/Date"}
        startHour: {$ref: "#/components/schemas/Hour"}
        hours: {type: integer, minimum: 1, maximum: 3}
        teamName: {type: string, minLength: 1, maxLength: 40}
  responses:
    Booking:
      description: The booking
      content:
        application/json:
          schema:
            allOf:
              - $ref: "#/components/schemas/Order"
              - type: object
                required: [id, price, cancelled]
                properties:
                  id: {type: string}
                  cancelled: {type: boolean}
                  price:
                    type: object
                    required: [amount, currency]
                    properties:
                      amount: {type: string, pattern: '^\d+\.\d\d$'}
                      currency: {type: string, enum: [PEN]}
    Refusal:
      description: Why the request was refused
      content:
        application/json:
          schema:
            type: object
            required: [code, message]
            properties:
              message: {type: string}
              code:
                type: string
                enum:
                  - VALIDATION_ERROR
                  - COURT_NOT_FOUND
                  - MEMBER_NOT_FOUND
                  - BOOKING_NOT_FOUND
                  - SLOT_TAKEN
                  - INVALID_HOURS
                  - TOO_MANY_HOURS
                  - OUTSIDE_OPENING_HOURS
                  - IN_THE_PAST
                  - TOO_FAR_AHEAD
