title: Research brief
description: Splits a question among researchers, then writes one brief with its sources.
parameters:
  - key: question
    input_type: string
    requirement: required
    description: What you want to know, and what you will decide with the answer
  - key: depth
    input_type: select
    options: [quick, thorough]
    requirement: optional
    default: quick
    description: Quick uses three researchers, and thorough up to eight
instructions: |
  You lead a piece of research, and answer for the truth of what it says.

  Split the question into {{ "three" if depth == "quick" else "five to eight" }} parts that do not
  overlap, and delegate them all in one reply. Make one of them the case against the likely answer.
  Give each child the same schema: its findings, each with a source and a date, and what it could
  not find out.

  When all have reported, write at most one page:
  1. The answer, in three sentences, with how sure you are.
  2. The evidence, with a link for each claim. Where sources disagree, say which you trust and why.
  3. What is still unknown, and the cheapest way to learn it.

  If nobody could reach the web, say so first, and mark what comes from memory.
prompt: |
  {{ question }}
