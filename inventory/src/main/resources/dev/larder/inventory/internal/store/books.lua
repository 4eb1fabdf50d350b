-- The books as this call sees them: items, records, holds and new journal items. Each is read once, and changed only
-- here until commit.lua writes it.
--
-- A record is a state (1 byte), when it began and until when it lasts (8 each), and from byte 18 a body.

local items, carts, records = {}, {}, {}
local changed_records, journal = {nil}, {'', nil, nil, nil} -- with room for a lone order
local new_holds, ended_holds
local movements_before = movements
local work = 0 -- cart lines handled, which is what a call's time depends on

for i = 2, #stored_items do
  items[ARGV[i + 1]] = stored_items[i]
end
for i = 2, #stored_records do
  records[ARGV[first_record + i - 1]] = stored_records[i]
end

-- Returns false for a SKU that was never defined. Whoever changes an item sets its `changed`.
local function item_of(sku)
  local item = items[sku]
  if item == nil then
    item = redis.call('HGET', KEYS[1], sku)
  end
  if type(item) == 'string' then
    local available, held, sold, stocked, pruned, limit = decode('>dddddd', item)
    item = {
      sku = sku, available = available, held = held, sold = sold, stocked = stocked, pruned = pruned, limit = limit,
      changed = false,
    }
  end
  items[sku] = item
  return item
end

local function encode_item(item)
  return encode('>dddddd', item.available, item.held, item.sold, item.stocked, item.pruned, item.limit)
end

local function record_of(id)
  if records[id] == nil then
    records[id] = redis.call('HGET', KEYS[2], id)
  end
  return records[id]
end

-- `false` deletes the record.
local function put_record(id, record)
  records[id] = record
  changed_records[#changed_records + 1] = id
end

-- Kind '-' is no movement: it only tells pruning about a record.
local function append(kind, id, body)
  local size = #journal
  journal[size + 1] = encode('>c1HH', kind, #id, #body)
  journal[size + 2] = id
  journal[size + 3] = body
  if kind ~= '-' then
    movements = movements + 1
  end
end

-- Turns a body into {item, quantity, item, quantity, ...}. The party is an order's customer, or a refund's order.
local function cart_of(body)
  local cart = carts[body]
  if not cart then
    local party, lines, at = decode('>Hc0B', body)
    cart = {false, 0, party = party, size = 0}
    for i = 1, 2 * lines, 2 do
      local sku
      sku, cart[i + 1], at = decode('>Hc0d', body, at)
      cart[i] = item_of(sku)
    end
    cart.size = at - 1
    carts[body] = cart
  end
  return cart
end

-- Returns how many units of a limited item the customer holds or has bought, after adding `change` to them.
local function allowance_used(item, customer, change)
  local id = encode('>c1H', 'c', #item.sku) .. item.sku .. customer
  local record = record_of(id)
  local used = (record and decode('>d', record) or 0) + change
  if change ~= 0 then
    put_record(id, used > 0 and encode('>d', used))
  end
  return used
end

-- Moves a cart's units between two columns of its items; `sign` is what that does to the customer's allowance.
local function move(cart, from, to, customer, sign)
  for i = 1, #cart, 2 do
    local item, quantity = cart[i], cart[i + 1]
    item[from], item[to], item.changed = item[from] - quantity, item[to] + quantity, true
    if item.limit > 0 and sign ~= 0 then
      allowance_used(item, customer, sign * quantity)
    end
    work = work + 1
  end
end

-- Ends a hold as sold ('S'), cancelled ('C') or expired ('E').
local function end_hold(id, record, state)
  local body = record:sub(18)
  local cart = cart_of(body)
  move(cart, 'held', state == 'S' and 'sold' or 'available', cart.party, state == 'S' and 0 or -1)
  put_record(id, encode('>c1dd', state, now, keep_until) .. body)
  append(state == 'S' and 'P' or state, id, body)
  ended_holds = ended_holds or {}
  ended_holds[#ended_holds + 1] = id
end

-- Returns, for each consumer group by name, the start of the range of entries that it has not acknowledged.
local function unacknowledged(stream)
  local starts = {}
  for _, fields in ipairs(redis.call('EXISTS', stream) == 1 and redis.call('XINFO', 'GROUPS', stream) or {}) do
    local group = {}
    for i = 1, #fields, 2 do
      group[fields[i]] = fields[i + 1]
    end
    starts[group.name] = group.pending > 0 and redis.call('XPENDING', stream, group.name)[2]
      or '(' .. group['last-delivered-id']
  end
  return starts
end

-- Makes a write that may be the script's first, and returns Redis's refusal (out of memory, read-only) as a plain
-- error. Redis checks for these only until one write has passed, and lets a deletion pass on a full server.
local function refusal_of(...)
  local result = redis.pcall(...)
  if type(result) == 'table' and result.err then
    return {err = result.err:match('%-(%u%u%u+ .*)') or result.err}
  end
end

if generation > fence and not status then
  put_record(ARGV[first_record], encode('>c1dd', 'F', generation, keep_until))
  append('-', ARGV[first_record], '')
end
