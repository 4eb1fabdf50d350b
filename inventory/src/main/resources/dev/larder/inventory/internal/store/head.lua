-- Every script is head.lua, books.lua, upkeep.lua, a file of its own, and commit.lua. This one reads the call and the
-- inventory's head, and turns away a call that must not run.
--
-- KEYS   stock, records, holds, journal
-- ARGV   the call (decoded below, then the caller's marks); '' and the SKUs to read; the caller's fence and the
--        records to read; from `rest` on, the script's own arguments
-- Reply  a receipt (status, time, epoch, sequence number, replicas needed), then the script's answers
--
-- Redis has no rollback, so changes stay in Lua until commit.lua writes them.
--
-- Lua builds a function each time a call passes its definition, at a cost that grows with the square of the variables
-- captured: with everything in functions, that was half of a lone order's time. So what every call does is written
-- in line, and rare work defines its functions inside its `if`.

local STOCK, RECORDS, HOLDS, JOURNAL = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local call, encode, decode = redis.call, struct.pack, struct.unpack
local VERSION, NEVER = 1, math.huge
local HEAD, RECEIPT, ENTRY = '>BBBBBc16dddddddddd', '>c1dddB', '>dddd'

local lapses, generation, retention, min_replicas, waiting, sku_count, record_count, marks_at =
  decode('>dddbBHH', ARGV[1])
local first_record = 3 + sku_count
local rest = first_record + 1 + record_count

local clock = call('TIME')
local micros = clock[1] * 1000000 + clock[2]
local now = (micros - micros % 1000) / 1000
local keep_until = now + retention

local stored_items = call('HMGET', STOCK, unpack(ARGV, 2, first_record - 1))
local head = stored_items[1]
  or encode(HEAD, VERSION, 0, 0, 1, 0, string.rep('0', 16), 0, 0, 0, 0, 0, -NEVER, NEVER, NEVER, NEVER, 0) .. '0'
if head:byte() ~= VERSION then
  return {encode(RECEIPT, 'V', now, 0, 0, head:byte())}
end
local _, paused, deleted, epoch_over, replicas, primary, epoch, sequence, movements, forgiven, halted,
  opens, closes, next_expiry, next_prune, inspected, cursor_at = decode(HEAD, head)
local pruned_to = head:sub(cursor_at)

-- A client raises its generation when it loses track of an attempt. Once that is stored, the attempt cannot run.
local stored_records = call('HMGET', RECORDS, unpack(ARGV, first_record, rest - 1))
local fence = stored_records[1] and decode('>d', stored_records[1], 2) or 0
if now >= lapses or generation < fence then
  return {encode(RECEIPT, 'A', now, 0, 0, waiting)}
end

local reply = {'', nil}
local dirty = false -- the head has changed
local advanced = false -- it would be a loss if this call were undone, even though it makes no movement
local promised = false -- the answers may be given only once the replicas have all that they rest on
local after_commit

-- A mark is an epoch and the highest sequence number that the caller has had acknowledged in it.
for at = marks_at, #ARGV[1], 16 do
  local seen_epoch, seen_sequence = decode('>dd', ARGV[1], at)
  local reached = sequence
  if seen_epoch ~= epoch then
    local ended = call('HGET', RECORDS, encode('>c1d', 'e', seen_epoch))
    reached = ended and decode('>d', ended) or 0
  end
  if reached < seen_sequence and seen_epoch >= forgiven and halted ~= 1 then
    halted, epoch_over, deleted, advanced = 1, 1, 0, true
    micros = math.max(micros, seen_epoch + 1) -- The next epoch must follow that one, even if its clock was ahead.
  end
end

-- Set if the caller's request does not run: 'D' deleted; 'H' halted; 'A' send it again; 'W' again, with WAIT; 'N' too
-- few replicas; 'V' another layout. Otherwise the receipt says '+' for answered, or 'P' for answered if WAIT succeeds.
local status = deleted == 1 and 'D'
