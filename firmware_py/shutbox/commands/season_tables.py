"""The season, as `shutbox scores` prints it."""

from rich.table import Table
from rich.text import Text

from shutbox.commands.output import Console, bar_chart
from shutbox.public import Season

MOST_LINES = 10
MOST_NIGHTS = 14


def show(console: Console, season: Season) -> None:
    periods = {
        "Tonight": season.tonight,
        "This week": season.week,
        "This month": season.month,
        "All time": season.all_time,
    }
    for title, lines in periods.items():
        table = Table("", "Player", "Played", "Won", "Above par", "Skill", box=None)
        for place, line in enumerate(lines[:MOST_LINES], start=1):
            skill = "" if line.skill is None else f"{line.skill:+z,.1f}"
            figures = (str(line.games), str(line.wins), f"{line.above_par:+z.1f}", skill)
            table.add_row(str(place), Text(line.name), *figures)
        if lines:
            console.print(f"\n[b]{title}", table, sep="\n")
    if season.all_time:
        console.print("\nPar is the wins that luck alone would bring, at tables of those sizes.")
        console.print("Skill is the points thrown away in a turn: 0 is perfect play.")
    if season.champions:
        console.print("\n[b]Champions")
    for champion in season.champions[:MOST_LINES]:
        console.print(Text(f" {champion.night}  {champion.name}"))
    if season.nights:
        counts = {night.night: night.games for night in season.nights[:MOST_NIGHTS]}
        console.print("\n[b]Games on each night", bar_chart(counts, "{:,}"), sep="\n")
