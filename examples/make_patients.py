"""Write patients.csv: 300 made-up patients, with about one cell in eight missing."""

import csv
import random
from pathlib import Path

# Mean temperature, then the chance of cough, headache, nausea, travel and vaccination.
DIAGNOSES = {
    "cold": (37.2, 0.90, 0.15, 0.03, 0.10, 0.60),
    "flu": (39.2, 0.85, 0.90, 0.15, 0.15, 0.15),
    "stomach bug": (37.9, 0.05, 0.35, 0.95, 0.65, 0.50),
}
SIGNS = ["cough", "headache", "nausea", "travel", "vaccinated"]


def patient(number: int, rng: random.Random) -> list[object]:
    diagnosis = rng.choice(list(DIAGNOSES))
    temperature, *chances = DIAGNOSES[diagnosis]
    cells = [
        rng.randint(4, 88),
        f"{rng.gauss(temperature, 0.4):.1f}",
        *("yes" if rng.random() < chance else "no" for chance in chances),
    ]
    return [f"P{number:03}", *("?" if rng.random() < 0.12 else cell for cell in cells), diagnosis]


if __name__ == "__main__":
    rng = random.Random(0)
    with Path(__file__).with_name("patients.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["patient", "age", "temperature", *SIGNS, "diagnosis"])
        writer.writerows(patient(number, rng) for number in range(1, 301))
