import pytest

from movetag.text import language


@pytest.mark.parametrize(
    "text",
    [
        "El objetivo de este estudio fue medir la calidad del sueño en los pacientes.",
        "Die Studie wurde mit 40 Patienten und einer Kontrollgruppe in der Klinik durchgeführt.",
        "Nous avons mesuré le sommeil des patients dans une unité de soins.",
        "Мы измерили продолжительность сна у сорока пациентов.",
        "本研究测量了四十名患者的睡眠时间。",
    ],
)
def test_other_languages(text):
    assert language.is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "Pain fell.",
        "De novo mutations in Los Angeles and La Paz were rare.",
        "TNF-α, IL-1β and IFN-γ rose.",
        "12 ± 3",
    ],
)
def test_english(text):
    assert not language.is_foreign(text)
