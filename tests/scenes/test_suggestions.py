from bot.inbound.suggestions import MAX_SUGGESTION_READS


async def offered_at_once(floor, players):
    """The first suggestion that each gets for `/poker h`, all typing in the same instant."""
    events = [player.slash_event("poker", bet="h") for player in players]
    for record, event in events:
        record.type = event["type"] = 4
        event["data"]["options"][0]["focused"] = True
    since = len(floor.env.http_requests)
    await floor.deliver(*events)
    answers = [request.json["data"]["choices"] for request in floor.env.http_requests[since:]]
    assert {choices[0]["value"] for choices in answers} == {"half"}
    return sorted(choices[0]["name"] for choices in answers)


async def test_a_player_has_one_read_at_a_time_and_the_rest_come_without_figures(floor):
    ana, ben = await floor.welcome("Ana", 20), await floor.welcome("Ben", 40)
    for _ in range(2):
        offered = await offered_at_once(floor, [ana] * 30 + [ben])
        assert offered == ["half"] * 29 + ["half ($10)", "half ($20)"]


async def test_a_crowd_shares_a_few_reads(floor):
    offered = await offered_at_once(floor, [floor.join(f"P{n}") for n in range(10)])
    assert offered == ["half"] * (10 - MAX_SUGGESTION_READS) + ["half ($50)"] * MAX_SUGGESTION_READS
