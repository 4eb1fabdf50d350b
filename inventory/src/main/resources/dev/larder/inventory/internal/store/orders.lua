-- Decides a batch of requests about orders, in turn.
--
-- Records  one order id for each request
-- ARGV     the requests, end to end: when it lapses, its kind, how long to hold, a number that it shares with the
--          requests that have the same lines, and a body
--          kinds: 'd' deduct, 'r' reserve, 'p' confirm, 'c' cancel, 'x' extend, 'l' look up
-- Answers  one each: 'S' sold; 'H' held, until when; 'C' cancelled; 'E' expired; 'U' unknown order; 'R' the record;
--          'O' not in stock, with what is available of each line; 'L' over a limit: line, limit, units used;
--          'N' not on sale, and why; '!' the id has another cart; '?' a customer is needed; 'A' send it again

local BATCH_LINES = 256

-- Also returns whether it matters who the customer is.
local function objection_to(cart)
  local short, limited, uncertain
  for i = 1, #cart, 2 do
    local item = cart[i]
    if not item then
      short, limited, uncertain = true, false, false
      break
    elseif item.available < cart[i + 1] then
      short, uncertain = true, uncertain or (backlog and item.held > 0)
    end
    limited = limited or item.limit > 0
  end
  if limited and cart.party == '' then
    return '?', true
  elseif short then
    local answer = 'O'
    for i = 1, #cart, 2 do
      answer = answer .. encode('>d', cart[i] and cart[i].available or -math.huge)
    end
    return uncertain and 'A' or answer, limited
  end
  for i = 1, limited and #cart or 0, 2 do
    local item = cart[i]
    local used = item.limit > 0 and allowance_used(item, cart.party, 0)
    if used and used + cart[i + 1] > item.limit then
      uncertain = backlog and used > 0 and item.held > 0
      return uncertain and 'A' or encode('>c1Bdd', 'L', (i - 1) / 2, item.limit, used), true
    end
  end
  return nil, limited
end

local function hold(id, body, ends)
  put_record(id, encode('>c1dd', 'H', now, ends) .. body)
  new_holds = new_holds or {}
  new_holds[#new_holds + 1] = string.format('%.0f', ends)
  new_holds[#new_holds + 1] = id
  next_expiry, advanced = math.min(next_expiry, ends), true
  return encode('>c1d', 'H', ends)
end

local function decide_known(id, kind, duration, body)
  local record = records[id]
  local state, _, ends, body_at = decode('>c1dd', record)
  if #record >= body_at and record:sub(body_at, body_at + #body - 1) ~= body then
    return '!'
  elseif state == 'H' then
    state = ends <= now and 'E' or kind == 'p' and 'S' or kind == 'c' and 'C' or 'H'
    if state ~= 'H' then
      end_hold(id, record, state)
    elseif kind == 'x' and now + duration > ends then
      return hold(id, record:sub(body_at), now + duration)
    end
  end
  return kind == 'l' and 'R' .. records[id] or state == 'H' and encode('>c1d', 'H', ends) or state
end

status = status or halted ~= 0 and 'H'
local not_on_sale = now >= closes and 'Nc' or paused == 1 and 'Np' or now < opens and 'No'
local requests, at, sold_now = ARGV[rest], 1, nil
-- In a flash sale most requests want the same thing as the one before, and once it is gone they get the same answer.
local cart, cart_number, objection, objected_at
for i = 1, status and 0 or record_count do
  local id = ARGV[first_record + i]
  local request_lapses, kind, duration, number, body, answer
  request_lapses, kind, duration, number, body, at = decode('>dc1dBHc0', requests, at)
  if now >= request_lapses or work >= BATCH_LINES then
    answer = 'A'
  elseif records[id] then
    answer = decide_known(id, kind, duration, body)
    promised = promised or answer ~= '!'
  elseif kind == 'd' or kind == 'r' then
    if number ~= cart_number then
      cart, objected_at = cart_of(body), nil
    end
    if objected_at ~= work then
      local personal
      objection, personal = objection_to(cart)
      cart_number, objected_at = not personal and number, work
    end
    answer = not_on_sale or objection
    if not answer and kind == 'd' then
      move(cart, 'available', 'sold', cart.party, 1)
      append('S', id, body)
      sold_now = sold_now or encode('>c1dd', 'S', now, keep_until)
      put_record(id, sold_now .. body)
      answer, promised = 'S', true
    elseif not answer then
      move(cart, 'available', 'held', cart.party, 1)
      append('H', id, body)
      answer, promised = hold(id, body, now + duration), true
    end
  elseif kind == 'c' then
    put_record(id, encode('>c1dd', 'C', now, keep_until))
    append('-', id, '')
    answer, promised, advanced = 'C', true, true
  else
    answer = 'U'
  end
  reply[i + 1] = answer
end
