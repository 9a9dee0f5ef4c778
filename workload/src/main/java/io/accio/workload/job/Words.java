package io.accio.workload.job;

/** What IMDb's data is made of: its kinds of things, and common countries, genres and names. */
final class Words {
  static final Choices KINDS =
      new Choices(
          "movie*26 | tv series*4 | tv movie*4 | video movie*5 | tv mini series*0 | video game*1 | episode*60");
  static final Choices COMPANY_TYPES =
      new Choices(
          "distributors*49 | production companies*51 | special effects companies*0 | miscellaneous companies*0");
  static final Choices CAST_TYPES = new Choices("cast | crew | complete | complete+verified");
  static final Choices ROLES =
      new Choices(
          """
          actor*55 | actress*0 | producer*11 | writer*8 | cinematographer*2 | composer*2
          | costume designer*1 | director*5 | editor*3 | miscellaneous crew*12
          | production designer*1 | guest*0""");
  static final Choices LINKS =
      new Choices(
          """
          follows*16 | followed by*16 | remake of*2 | remade as*2 | references*20 | referenced in*18
          | spoofs*3 | spoofed in*3 | features*12 | featured in*12 | spin off from*2 | spin off*2
          | version of*4 | similar to*1 | edited into*1 | edited from*1
          | alternate language version of*0.5 | unknown link*0.5""");

  /** Weighted for movies. The rest are about people or ratings. */
  static final Choices INFO_TYPES =
      new Choices(
          """
          runtimes*6 | color info*10 | genres*0 | languages*0 | certificates*4 | sound mix*4
          | tech info*8 | countries*0 | taglines*1 | keywords*0 | alternate versions*0.2
          | crazy credits*0.2 | goofs*2 | soundtrack*3 | quotes*5 | release dates*0 | trivia*3
          | locations*6 | mini biography*0 | birth notes*0 | birth date*0 | height*0 | death date*0
          | spouse*0 | other works*0 | birth name*0 | nick names*0 | article*0 | plot*3
          | votes distribution*0 | votes*0 | rating*0 | budget*0 | gross*2 | top 250 rank*0
          | bottom 10 rank*0""");

  static final Choices PERSON_INFO_TYPES =
      new Choices(
          """
          trivia*21 | other works*18 | birth date*14 | birth notes*13 | height*7 | spouse*6
          | death date*5 | birth name*4 | mini biography*4 | nick names*3 | article*5""");

  /** Each is a name, a code and a language. */
  static final Choices COUNTRIES =
      new Choices(
          """
          USA/us/English*40 | UK/gb/English*9 | Germany/de/German*7 | France/fr/French*6
          | Japan/jp/Japanese*5 | Canada/ca/English*4 | Italy/it/Italian*4 | Spain/es/Spanish*4
          | India/in/Hindi*3 | Sweden/se/Swedish*2 | Netherlands/nl/Dutch*2 | Russia/ru/Russian*2
          | Australia/au/English*2 | Mexico/mx/Spanish*2 | Brazil/br/Portuguese*2
          | Denmark/dk/Danish*1.5 | Norway/no/Norwegian*1 | Poland/pl/Polish*1
          | Finland/fi/Finnish*1 | Bulgaria/bg/Bulgarian*0.5""");

  static final Choices GENRES =
      new Choices(
          """
          Drama*18 | Short*16 | Comedy*14 | Documentary*11 | Action*5 | Thriller*4 | Romance*4
          | Horror*4 | Animation*4 | Crime*3 | Family*3 | Adventure*3 | Music*3 | Fantasy*2
          | Sci-Fi*2 | Mystery*2 | Western*1 | War*1""");
  static final Choices MONTHS =
      new Choices(
          """
          January*1 | February*1 | March*1 | April*1 | May*1 | June*1 | July*1 | August*1
          | September*1 | October*1 | November*1 | December*1""");

  /** The most used first. */
  static final Choices KEYWORDS =
      new Choices(
          """
          character-name-in-title | independent-film | murder | based-on-novel | female-nudity
          | death | violence | blood | sequel | love | revenge | friendship | police | hospital
          | fight | gore | family-relationships | dog | martial-arts | hero | tv-special | superhero
          | based-on-comic | second-part | hand-to-hand-combat | computer-animation | nerd
          | marvel-comics | laser | loner | alienation | murder-in-title | claw | dignity | magnet
          | web | computer-animated-movie | sequel-to-cult-film | marvel-cinematic-universe""");

  static final Choices GRIM_KEYWORDS =
      new Choices("murder | violence | blood | death | gore | revenge | sequel | murder-in-title");
  static final Choices ACTION_KEYWORDS =
      new Choices(
          "violence | fight | hero | martial-arts | superhero | sequel | based-on-comic | marvel-comics");

  static final Choices TITLE_WORDS =
      new Choices(
          """
          The | Love | Night | Man | Life | Story | Last | Movie | Day | Murder | Money | Dead
          | Girl | House | Champion | Vampire | Loser | Return | Jason | Saw | Freddy | Mord""");
  static final Choices MEN =
      new Choices(
          "John | David | Michael | Robert | Paul | Tim | Peter | Andrew | Timothy | Angel | Bert | Yoshio");
  static final Choices WOMEN =
      new Choices(
          "Maria | Anna | Sarah | Angela | Anne | Laura | Yoko | Andrea | Barbara | Angelina | Yuko | Bertha");
  static final Choices SURNAMES =
      new Choices(
          "Smith | Brown | Johnson | Anderson | Young | Davis | Baker | Zhang | Miller | Xu | Berton | Xavier");
  static final Choices CHARACTERS =
      new Choices(
          """
          Himself | Herself | Narrator | Host | Doctor | Policeman | Old Man | Woman | Nurse | Queen
          | Batman | Sherlock Holmes | Tony Stark""");

  /** All from the first of the countries. */
  static final Choices STUDIOS =
      new Choices(
          """
          Warner Bros. | Universal Pictures | Paramount Pictures | Columbia Pictures
          | Twentieth Century Fox Film Corporation | Metro-Goldwyn-Mayer (MGM) | Warner Home Video
          | 20th Century Fox Home Entertainment | Lionsgate | YouTube | Marvel Studios
          | DreamWorks Animation""");

  static final Choices COMPANY_ENDINGS =
      new Choices(
          "Productions | Films | Entertainment | Pictures | Film | Media | Video | Television");
  static final Choices MEDIA =
      new Choices("TV*40 | theatrical*22 | DVD*16 | all media*12 | VHS*7 | Blu-ray*3");
  static final Choices PRODUCTION_NOTES =
      new Choices(
          "(co-production) | (in association with) | (presents) | (as Metro-Goldwyn-Mayer Pictures)");
  static final Choices RELEASE_NOTES =
      new Choices("(premiere) | (DVD premiere) | (internet) | (limited) | (TV premiere)");
  static final Choices VOICE_NOTES =
      new Choices(
          "(voice)*70 | (voice: English version)*15 | (voice) (uncredited)*10 | (voice: Japanese version)*5");
  static final Choices ACTING_NOTES =
      new Choices("(uncredited)*70 | (archive footage)*20 | (voice)*8 | (producer)*2");
  static final Choices PRODUCER_NOTES =
      new Choices("(producer) | (executive producer) | (associate producer) | (co-producer)");
  static final Choices WRITER_NOTES =
      new Choices(
          "(writer) | (written by) | (screenplay) | (story) | (creator) | (head writer) | (story editor)");
  static final Choices BIOGRAPHERS =
      new Choices("Anonymous | Volker Boehm | A relative | An agent");

  private Words() {}
}
