"""Print how consistent and how accurate a test's pass/fail decisions are, by classroom."""

import argparse
import sys

import pandas as pd

import pandas_mastery as pm

COLUMNS = ["n", "pass_rate", "reliability", "consistency", "kappa", "accuracy"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", nargs="?", help="responses; by default, a simulated district")
    parser.add_argument("cut", nargs="?", default="70%", help="points or a percentage (70%%)")
    parser.add_argument("by", nargs="?", help="the column of classrooms or schools")
    parser.add_argument(
        "--pool",
        action=argparse.BooleanOptionalAction,
        help="pool every group, or none; by default, those of under 10 students",
    )
    args = parser.parse_args()
    try:
        if args.csv is None:
            print("A simulated district, by classroom")
            frame, by = pm.datasets.simulated_district(), "classroom"
        else:
            frame, by = pd.read_csv(args.csv), args.by
        table = pm.summary(frame, args.cut, by=by, pool=args.pool)
    except (OSError, ValueError) as error:
        sys.exit(str(error))
    lines = table[COLUMNS].to_string(float_format="{:.2f}".format).splitlines()
    notes = ["note", *[""] * (len(lines) - len(table) - 1), *table["note"]]
    print("\n".join(f"{line}  {note}".rstrip() for line, note in zip(lines, notes, strict=True)))


if __name__ == "__main__":
    main()
